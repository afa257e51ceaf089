#pragma once

#include <map>
#include <span>
#include <utility>

#include "egotrack/crowd/tracklets.h"

// What places say about two tracklets being one person's, in log-odds.
namespace egotrack::crowd {

// After a longer gap someone may be anywhere.
inline constexpr double kLongestGapS = 4;

// That `later` is the next tracklet of `earlier`'s person, rather than a return at any place. They are of one part.
double continuity(const Clip& clip, const Tracklet& earlier, const Tracklet& later);

// From 0 to 1: how well a face sits where this body has its head.
double head_fit(const Box& face, const Box& body);

// That a face is that of a body, for the tracklets that share a look. By their indices, the face's first.
std::map<std::pair<int, int>, double> face_on_body(const Clip& clip, std::span<const Tracklet> tracklets);

}  // namespace egotrack::crowd
