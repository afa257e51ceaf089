#include "egotrack/models/face_networks.h"

namespace egotrack {

std::unique_ptr<FaceDetector> load_face_detector(const ModelSet& models, Device device) {
  return (models.kind == ModelSet::Kind::bundled ? load_mmod : load_yunet)(models, device);
}

std::unique_ptr<FaceEmbedder> load_face_embedder(const ModelSet& models, Device device) {
  return (models.kind == ModelSet::Kind::bundled ? load_resnet : load_sface)(models, device);
}

}  // namespace egotrack
