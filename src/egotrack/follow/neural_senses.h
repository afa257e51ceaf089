#pragma once

#include <future>
#include <memory>
#include <vector>

#include "egotrack/follow/neural_memory.h"
#include "egotrack/models/body_detector.h"
#include "egotrack/models/body_embedder.h"
#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_embedder.h"

namespace egotrack {

// The detectors and embedders, set to one target: to the detector that finds it, and to the way its box was drawn.
class Senses {
 public:
  enum class Part { unknown, body, face };

  explicit Senses(const ModelSet& models);

  // Takes the part from whichever detector finds something at `target`. It stays unknown if neither does.
  // `as_drawn` says that the box is the user's, whose way of framing the target is then kept.
  void settle_on(const Picture& picture, const Box& target, bool as_drawn);
  Part part() const { return part_; }

  // Detections of that part, framed as the target's box was. `scale` is the detector's pixels to a full-size one.
  std::vector<Detection> detect(const Picture& picture, const Box& region, double scale) const;
  std::vector<Detection> detect_around(const Picture& picture, const Box& box) const;
  // The height in pixels that the detector needs for that part.
  double smallest_height() const;

  Look look_at(const Picture& picture, const Detection& seen) const;
  void add_face(const Picture& picture, const Detection& seen, Look& look) const;

 private:
  std::vector<Detection> detect(Part part, const Picture& picture, const Box& region, double scale) const;
  std::vector<Detection> detect_around(Part part, const Picture& picture, const Box& box) const;
  std::vector<Detection> framed(std::vector<Detection> detections) const;

  BodyDetector body_detector_;
  BodyEmbedder body_embedder_;
  std::unique_ptr<FaceDetector> face_detector_;
  // Loaded for the first clear face, as that takes longer than all the other networks and many targets show none.
  std::shared_future<std::unique_ptr<FaceEmbedder>> face_embedder_;
  Part part_ = Part::unknown;
  Box framing_{0, 0, 1, 1};  // The target's box, in shares of the detector's.
};

// The detection that overlaps `box` most, if it does by at least `min_iou`.
const Detection* detection_at(const std::vector<Detection>& detections, const Box& box, double min_iou);

}  // namespace egotrack
