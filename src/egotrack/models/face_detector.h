#pragma once

#include <memory>
#include <vector>

#include "egotrack/core/device.h"
#include "egotrack/core/observation.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// Safe to call from several threads. Each call runs on the caller's thread alone.
class FaceDetector {
 public:
  // Both sets score on one scale: from 0.75 a face is nearly sure, and the weakest are hints that need other evidence.
  static constexpr float kWeakestScore = 0.3F;
  // From here up a face is clear enough to embed. That costs more than all else, and a weaker one's vector is mostly
  // noise.
  static constexpr float kClearScore = 0.6F;

  virtual ~FaceDetector() = default;

  // Faces with landmarks and no embedding, best first. Boxes run from forehead to chin and are clipped to the picture.
  virtual std::vector<Detection> detect(const Picture& picture) const = 0;

  // The long side to decode pictures at. Larger ones are reduced to it.
  virtual int long_side() const = 0;

  // Where the network runs, which is the CPU if ONNX Runtime was built without CUDA.
  virtual Device device() const = 0;
};

std::unique_ptr<FaceDetector> load_face_detector(const ModelSet& models, Device device = Device::cpu);

}  // namespace egotrack
