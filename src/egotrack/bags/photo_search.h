#pragma once

#include <optional>
#include <span>
#include <vector>

#include "egotrack/bags/colour_gate.h"
#include "egotrack/bags/options.h"
#include "egotrack/core/observation.h"
#include "egotrack/matching/deep_matcher.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// The long side to read photos at, which is also the finest rung of the ladder of scales.
inline constexpr int kSearchedSide = 640;

// All that is needed of a seed's own photo to look for it in others.
struct Portrait {
  Seed seed;  // Head and shoulders.
  Tint tint;
  double width = 0, height = 0;  // Of the face, as shares of the photo's long side.
};

Portrait cut_portrait(const Picture& picture, const Box& face);

// How one seed fits one photo, in raw deep-matching scores.
struct Finding {
  std::vector<std::optional<float>> on_detections;  // Empty for a detection that is no candidate.
  Box elsewhere;                                    // The best place that is no detection. Empty if there is none.
  float elsewhere_score = 0;
};

// A finding for each portrait. They are searched for together, as they share the photo's descriptors.
std::vector<Finding> search_photo(const Picture& picture, std::span<const Detection> detections,
                                  std::span<const Portrait* const> portraits, const DeepMatcher& matcher,
                                  const EbotOptions& options);

}  // namespace egotrack
