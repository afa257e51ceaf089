#pragma once

#include <span>

#include "egotrack/bags/matcher.h"
#include "egotrack/core/observation.h"

namespace egotrack {

// Finds a seed among each photo's detections.
class FaceMatcher : public Matcher {
 public:
  explicit FaceMatcher(std::span<const Observation> observations) : observations_(observations) {}

  void match(std::span<Tracklet> tracklets, const Progress& progress) const override;

 private:
  std::span<const Observation> observations_;
};

}  // namespace egotrack
