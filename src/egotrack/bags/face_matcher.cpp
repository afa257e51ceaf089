#include "egotrack/bags/face_matcher.h"

#include <numeric>

namespace egotrack {

void FaceMatcher::match(std::span<Tracklet> tracklets, const Progress& /*progress*/) const {
  for (Tracklet& tracklet : tracklets) {
    const auto& seed = observations_[tracklet.seed.frame].faces[tracklet.seed.detection].embedding;
    for (int frame = tracklet.frames.begin; frame < tracklet.frames.end; ++frame) {
      const auto& faces = observations_[frame].faces;
      for (int index = 0; index < faces.size(); ++index) {
        if (frame == tracklet.seed.frame || seed.empty() || faces[index].embedding.empty()) continue;
        const float score = std::inner_product(seed.begin(), seed.end(), faces[index].embedding.begin(), -0.15F);
        if (score > tracklet.at(frame).score) tracklet.at(frame) = {faces[index].box, score, index};
      }
    }
  }
}

}  // namespace egotrack
