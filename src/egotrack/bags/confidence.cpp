#include "egotrack/bags/confidence.h"

#include <algorithm>
#include <cmath>

namespace egotrack {

double overall_confidence(std::span<const float> frame_confidences, const EbotOptions& options) {
  double sum = 0, in_view = 0;
  for (const float confidence : frame_confidences) {
    if (confidence < options.occlusion_level) continue;
    sum += confidence;
    ++in_view;
  }
  if (in_view == 0) return 0;
  return sum / in_view * std::max(1 + options.occlusion_penalty * std::log(in_view / frame_confidences.size()), 0.0);
}

double tracklet_confidence(const Tracklet& tracklet, const EbotOptions& options) {
  std::vector<float> scores;
  for (int frame = tracklet.frames.begin; frame < tracklet.frames.end; ++frame) {
    if (frame != tracklet.seed.frame) scores.push_back(tracklet.at(frame).score);
  }
  return overall_confidence(scores, options);
}

}  // namespace egotrack
