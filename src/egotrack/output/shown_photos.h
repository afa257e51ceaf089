#pragma once

#include <vector>

#include "egotrack/core/analysis.h"

// Which pictures a study keeps for its pages, and at what size.
namespace egotrack {

inline constexpr int kShownPhotoSide = 320;      // Pixels on the longer side.
inline constexpr int kShownFaceSide = 96;        // Pixels on each side of a square about the face's centre,
inline constexpr double kShownFaceMargin = 1.4;  // which spans this many times the face's longer side.
inline constexpr int kShownJpegQuality = 70;
inline constexpr int kPhotosOfEvent = 3;

// The frames to keep a photo of, in order: a few of each track, and a few of each event. Encounters are made of
// tracks, so each has some, however the tracks are joined later.
std::vector<int> shown_photos(const Analysis& analysis);

// The same for a video, of which observing has `kept` many. To reach a frame means decoding those before it, so this
// gives one only for a person or an event that has none at all.
std::vector<int> lacking_photos(const Analysis& analysis, const std::vector<int>& kept);

// Neither withdrawn nor damaged.
bool can_be_shown(const Observation& observation);

// How well a sighting shows who it is. Any detected face beats a face that was filled in, and that beats a body.
double likeness(const Analysis& analysis, const Sighting& sighting);

// Null if the track does not have that frame.
const Sighting* sighting_at(const Track& track, int frame);

}  // namespace egotrack
