#include "egotrack/jobs/observer.h"

#include <algorithm>

#include "egotrack/bags/attire.h"
#include "egotrack/events/scene.h"

namespace egotrack {

Observer::Observer(const ModelSet& models, Method method, Device device)
    : detector_(load_face_detector(models, device)),
      embedder_(recognises_faces(method) ? load_face_embedder(models, device) : nullptr) {}

Observation Observer::observe(const Picture& picture, std::optional<std::vector<Detection>> given_faces) const {
  Observation observation{.width = picture.full_size.width,
                          .height = picture.full_size.height,
                          .scene = describe_scene(picture.bgr),
                          .faces = given_faces ? std::move(*given_faces) : detector_->detect(picture)};
  const auto is_clear = [](const Detection& face) { return face.score >= FaceDetector::kClearScore; };
  if (std::ranges::none_of(observation.faces, is_clear) && !is_usable(picture.bgr)) {
    observation.condition = Condition::unusable;
    observation.faces.clear();
  }
  if (!embedder_) return observation;
  for (Detection& face : observation.faces) {
    face.attire = measure_attire(picture, face.box, is_clear(face) ? face.landmarks : std::nullopt);
    if (is_clear(face)) embedder_->embed(picture, face);
  }
  return observation;
}

}  // namespace egotrack
