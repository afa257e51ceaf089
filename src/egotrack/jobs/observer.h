#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "egotrack/jobs/method.h"
#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_embedder.h"

namespace egotrack {

// Turns a frame's pixels into all that later passes need of them. Safe to call from several threads.
class Observer {
 public:
  Observer(const ModelSet& models, Method method, Device device);

  bool embeds() const { return embedder_ != nullptr; }
  // The long side to decode pictures at.
  int long_side() const { return detector_->long_side(); }
  Device device() const { return detector_->device(); }
  const FaceDetector& detector() const { return *detector_; }

  // Faces that the user gives stand in for the detector's.
  Observation observe(const Picture& picture, std::optional<std::vector<Detection>> given_faces = {}) const;

 private:
  std::unique_ptr<FaceDetector> detector_;
  std::unique_ptr<FaceEmbedder> embedder_;  // Null if the method recognises no faces.
};

}  // namespace egotrack
