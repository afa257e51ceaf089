#pragma once

#include <span>

#include "egotrack/bags/options.h"
#include "egotrack/bags/tracklet.h"

namespace egotrack {

// Equation 5: the mean confidence of the frames that are not occluded, less a penalty for the share that is.
double overall_confidence(std::span<const float> frame_confidences, const EbotOptions& options);

// The same for one tracklet, leaving out the seed's match with itself.
double tracklet_confidence(const Tracklet& tracklet, const EbotOptions& options);

}  // namespace egotrack
