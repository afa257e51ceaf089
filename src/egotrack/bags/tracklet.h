#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/core/recording.h"

namespace egotrack {

// A detected face that is searched for in the photos around it.
struct SeedFace {
  int frame = 0;
  int detection = 0;  // Its index among the frame's detections.
};

// The place in one photo that is most like a seed.
struct Match {
  Box box;                       // Empty when the photo has no candidate.
  float score = 0;               // 0 is no better than the background, 1 is the seed itself.
  std::optional<int> detection;  // The detection that the box is, if it is one.
};

// A seed's match in each photo within its reach.
struct Tracklet {
  SeedFace seed;
  FrameRange frames;
  std::vector<Match> matches;

  Match& at(int frame) { return matches[frame - frames.begin]; }
  const Match& at(int frame) const { return matches[frame - frames.begin]; }
};

// The tracklets whose seeds lie in these frames. They are in the order of their seeds.
inline std::span<Tracklet> sown_in(std::span<Tracklet> tracklets, FrameRange frames) {
  const auto frame_of = [](const Tracklet& tracklet) { return tracklet.seed.frame; };
  return {std::ranges::lower_bound(tracklets, frames.begin, {}, frame_of),
          std::ranges::lower_bound(tracklets, frames.end, {}, frame_of)};
}

// In groups whose seeds share a photo.
inline std::vector<std::span<Tracklet>> by_photo(std::span<Tracklet> tracklets) {
  std::vector<std::span<Tracklet>> photos;
  for (; !tracklets.empty(); tracklets = tracklets.subspan(photos.back().size()))
    photos.push_back(sown_in(tracklets, {tracklets[0].seed.frame, tracklets[0].seed.frame + 1}));
  return photos;
}

}  // namespace egotrack
