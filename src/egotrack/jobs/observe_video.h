#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "egotrack/models/body_detector.h"
#include "egotrack/models/body_embedder.h"
#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_embedder.h"
#include "egotrack/study/study.h"

namespace egotrack {

// The number of frames in a chunk, which is the unit of threading and of resuming. Chunks start at its multiples.
int video_chunk_frames(const Recording& recording);

// Turns a video's pixels into all that later passes need of them. Safe to call from several threads.
class VideoObserver {
 public:
  VideoObserver(const ModelSet& models, Device device);

  Device device() const { return face_detector_->device(); }
  const FaceDetector& face_detector() const { return *face_detector_; }
  const BodyDetector* body_detector() const { return body_detector_ ? &*body_detector_ : nullptr; }

  // One for each frame of the chunk. It reads the frame before the chunk too, and all in rising order. Every frame has
  // the camera's motion, and about one a second a scene descriptor. The detectors see ten frames a second at most, and
  // few of their detections get an embedding. Each tracklet that has any has a picture with its first.
  std::vector<ObservedFrame> observe(const Recording& recording, const FrameSource& frames, FrameRange chunk) const;

 private:
  class Pass;

  std::unique_ptr<FaceDetector> face_detector_;
  std::unique_ptr<FaceEmbedder> face_embedder_;
  std::optional<BodyDetector> body_detector_;  // Both are empty with a set that has faces alone.
  std::optional<BodyEmbedder> body_embedder_;
};

}  // namespace egotrack
