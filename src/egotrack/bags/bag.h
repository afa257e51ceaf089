#pragma once

#include <span>
#include <vector>

#include "egotrack/bags/options.h"
#include "egotrack/bags/tracklet.h"

namespace egotrack {

// Tracklets that agree with each other, and so follow one person: their indices, rising.
using Bag = std::vector<int>;

// How well two tracklets agree, 0 to 1: their mean IoU over the photos where they are confident. Where the person is
// absent both boxes are noise, which would pull a plain mean down.
double similarity(const Tracklet& a, const Tracklet& b, double confident_score);

// Puts each of an event's tracklets, which are in the order of their seeds' frames, in one bag.
std::vector<Bag> group_into_bags(std::span<const Tracklet> tracklets, const EbotOptions& options);

// Seeds for each photo, from the bag's first seed to its last. The paper divides by the event's length, which drops
// whoever stays for under a fifth of it.
double density(const Bag& bag, std::span<const Tracklet> tracklets);

}  // namespace egotrack
