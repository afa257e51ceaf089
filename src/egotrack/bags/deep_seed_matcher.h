#pragma once

#include <memory>
#include <span>

#include "egotrack/bags/matcher.h"
#include "egotrack/bags/options.h"
#include "egotrack/core/observation.h"
#include "egotrack/matching/deep_matcher.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// The paper's matcher: it finds a seed by deep matching alone, on a photo's detections or anywhere else in it.
// It keeps references to `frames` and `observations`.
class DeepSeedMatcher : public Matcher {
 public:
  DeepSeedMatcher(const FrameSource& frames, std::span<const Observation> observations, const EbotOptions& options,
                  Device device)
      : frames_(frames), observations_(observations), options_(options), matcher_(make_deep_matcher(device)) {}

  // Calibrated for this matcher's scores.
  static constexpr EbotOptions kDefaultOptions{.seed_score = 0.75,
                                               .colour_gate = 0.65,
                                               .confident_score = 0.25,
                                               .bag_similarity = 0.3,
                                               .occlusion_level = 0.06,
                                               .detection_bonus = 0.17,
                                               .settled_score = 0.55,
                                               .regroup_rounds = 3,
                                               .vote_doubt = 2,
                                               .vote_agreement = 1,
                                               .short_gap = 4};

  void match(std::span<Tracklet> tracklets, const Progress& progress) const override;

 private:
  const FrameSource& frames_;
  std::span<const Observation> observations_;
  EbotOptions options_;
  std::unique_ptr<DeepMatcher> matcher_;
};

}  // namespace egotrack
