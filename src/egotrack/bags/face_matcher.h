#pragma once

#include <span>

#include "egotrack/bags/matcher.h"
#include "egotrack/bags/means.h"
#include "egotrack/core/observation.h"

namespace egotrack {

// Finds a seed among each photo's detections, by face, attire and position. A score is the probability that the two
// are one person. It reads no pixels.
class FaceMatcher : public Matcher {
 public:
  FaceMatcher(std::span<const Observation> observations, std::span<const Event> events, const Means& means = {})
      : observations_(observations), events_(events), means_(means) {}

  void match(std::span<Tracklet> tracklets, const Progress& progress) const override;

 private:
  std::span<const Observation> observations_;
  std::span<const Event> events_;
  Means means_;
};

}  // namespace egotrack
