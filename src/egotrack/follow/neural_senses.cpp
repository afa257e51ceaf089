#include "egotrack/follow/neural_senses.h"

#include <opencv2/imgproc.hpp>

#include "egotrack/models/detection_steps.h"
#include "egotrack/models/face_networks.h"

namespace egotrack {
namespace {

constexpr double kSmallestBody = 48, kSmallestFace = 24;  // Heights in the detector's pixels.
constexpr double kSmallestKnownFace = 28;                 // In the picture's pixels. A smaller one is not embedded.
constexpr int kAroundSide = 128;
constexpr double kAroundBody = 1.4, kAroundFace = 2.4;  // The crop about a box, in that box's longer sides.
constexpr double kMaxZoom = 1.6;  // Enlarged further, a small figure is a blur that the detector takes only part of.
constexpr float kSettlingScore = 0.4F;
constexpr double kDrawnIou = 0.35, kFollowedIou = 0.45;
constexpr double kClearForBody = 0.45, kClearForFace = 0.1;  // A walker's width changes with every step.
constexpr float kClearFaceScore = 0.7F;

Box part_of(const Box& box, const Box& shares) {
  return {box.left + shares.left * box.width, box.top + shares.top * box.height, shares.width * box.width,
          shares.height * box.height};
}

// One frame is a poor measure of how a box was drawn, so a difference is believed only as it nears `clear`.
Box framing_of(const Box& target, const Box& detected, double clear) {
  const auto believed = [&](double difference) { return difference * ramp(std::abs(difference), clear / 5, clear); };
  const auto size = [&](double ratio) { return std::exp(believed(std::log(ratio))); };
  return Box::around({0.5 + believed((target.centre().x - detected.centre().x) / detected.width),
                      0.5 + believed((target.centre().y - detected.centre().y) / detected.height)},
                     size(target.width / detected.width), size(target.height / detected.height));
}

}  // namespace

const Detection* detection_at(const std::vector<Detection>& detections, const Box& box, double min_iou) {
  const auto best = std::ranges::max_element(detections, {}, [&](const Detection& one) { return iou(one.box, box); });
  return best != detections.end() && iou(best->box, box) >= min_iou ? &*best : nullptr;
}

Senses::Senses(const ModelSet& models)
    : body_detector_(models),
      body_embedder_(models),
      face_detector_(load_face_detector(models)),
      face_embedder_(std::async(std::launch::deferred, load_face_embedder, models, Device::cpu)) {}

void Senses::settle_on(const Picture& picture, const Box& target, bool as_drawn) {
  for (const Part part : {Part::face, Part::body}) {
    std::vector<Detection> found = detect_around(part, picture, target);
    std::erase_if(found, [](const Detection& one) { return one.score < kSettlingScore; });
    const Detection* match = detection_at(found, target, as_drawn ? kDrawnIou : kFollowedIou);
    if (!match) continue;
    part_ = part;
    const double clear_difference = part == Part::body ? kClearForBody : kClearForFace;
    if (as_drawn) framing_ = framing_of(target, match->box, clear_difference);
    return;
  }
}

std::vector<Detection> Senses::detect(Part part, const Picture& picture, const Box& region, double scale) const {
  const Box wanted = intersection(region, picture.whole()).scaled(picture.scale());
  const cv::Rect pixels =
      cv::Rect(cvRound(wanted.left), cvRound(wanted.top), cvRound(wanted.width), cvRound(wanted.height)) &
      cv::Rect({}, picture.bgr.size());
  const double zoom = scale / picture.scale();
  if (part == Part::unknown || std::min(pixels.width, pixels.height) * zoom < 8) return {};

  // The crop counts as a full-size picture of its own, which may be decoded at any size.
  Picture crop{.full_size = cv::Size2d(pixels.size()) * (1 / picture.scale())};
  cv::resize(picture.bgr(pixels), crop.bgr, {cvFloor(pixels.width * zoom), cvFloor(pixels.height * zoom)});
  std::vector<Detection> found = part == Part::face
                                     ? face_detector_->detect(crop)
                                     : body_detector_.detect(crop, std::max(crop.bgr.cols, crop.bgr.rows));
  move_detections(found, {.shift = {pixels.x / picture.scale(), pixels.y / picture.scale()}});
  return found;
}

std::vector<Detection> Senses::detect_around(Part part, const Picture& picture, const Box& box) const {
  const double side = std::max(std::max(box.width, box.height) * (part == Part::face ? kAroundFace : kAroundBody),
                               kAroundSide / kMaxZoom / picture.scale());
  return detect(part, picture, Box::around(box.centre(), side, side), (kAroundSide - 1) / side);
}

std::vector<Detection> Senses::framed(std::vector<Detection> detections) const {
  for (Detection& one : detections) one.box = part_of(one.box, framing_);
  return detections;
}

std::vector<Detection> Senses::detect(const Picture& picture, const Box& region, double scale) const {
  return framed(detect(part_, picture, region, scale));
}

std::vector<Detection> Senses::detect_around(const Picture& picture, const Box& box) const {
  const double unframed = std::max(box.width / framing_.width, box.height / framing_.height);
  return framed(detect_around(part_, picture, Box::around(box.centre(), unframed, unframed)));
}

double Senses::smallest_height() const { return part_ == Part::face ? kSmallestFace : kSmallestBody; }

Look Senses::look_at(const Picture& picture, const Detection& seen) const {
  constexpr Box kHeadAndChest{-0.3, -0.2, 1.6, 2.6};
  Detection clothes{.box = part_ == Part::face ? part_of(seen.box, kHeadAndChest) : seen.box};
  body_embedder_.embed(picture, clothes);
  return {.box = seen.box, .clothes = std::move(clothes.embedding), .clothes_quality = clothes.quality};
}

void Senses::add_face(const Picture& picture, const Detection& seen, Look& look) const {
  Detection face = seen;
  if (part_ == Part::body) {
    const double side = std::min(seen.box.width, seen.box.height);
    if (side * picture.scale() < 2.5 * kSmallestKnownFace) return;
    const Box head{seen.box.centre().x - side / 2, seen.box.top - side / 10, side, side};
    std::vector<Detection> faces = detect(Part::face, picture, head, (kAroundSide - 1) / side);
    // Of two faces there, one is a neighbour's.
    std::erase_if(faces, [](const Detection& one) { return one.score < kClearFaceScore; });
    if (faces.size() != 1) return;
    face = faces.front();
  }
  if (!face.landmarks || face.box.height * picture.scale() < kSmallestKnownFace) return;
  face_embedder_.get()->embed(picture, face);
  look.face = std::move(face.embedding);
  look.face_quality = face.quality;
}

}  // namespace egotrack
