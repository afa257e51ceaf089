// YuNet (Wu, Peng and Yu 2023), the standard set's face detector.

#include <algorithm>
#include <format>
#include <opencv2/core.hpp>

#include "egotrack/models/detection_steps.h"
#include "egotrack/models/face_networks.h"
#include "egotrack/models/face_scanner.h"
#include "egotrack/models/model_files.h"

namespace egotrack {
namespace {

constexpr int kFineSide = 512, kCoarseSide = 320;
constexpr std::array kStrides{8, 16, 32};

// The fine pass looks only where the coarse one scores this much. A face that is too small for the coarse pass to find
// nearly always gets that far.
constexpr float kHintScore = 0.1F;

NetworkSpec yunet_spec() {
  NetworkSpec spec{.input = {"input", {1, 3, TensorSpec::kAny, TensorSpec::kAny}}, .lean = true};
  for (const int stride : kStrides)
    for (const auto& [name, values] : {std::pair{"cls", 1}, {"obj", 1}, {"bbox", 4}, {"kps", 10}})
      spec.outputs.push_back({std::format("{}_{}", name, stride), {1, TensorSpec::kAny, values}});
  return spec;
}

// Reads one stride's four outputs, which have a row for each cell.
void add_candidates(const cv::Mat* outputs, int stride, int columns, float weakest_score,
                    std::vector<Detection>& candidates) {
  const float *is_face = outputs[0].ptr<float>(), *is_object = outputs[1].ptr<float>();
  for (int cell = 0; cell < outputs[0].size[1]; ++cell) {
    const float squared_score = std::min(is_face[cell], 1.0F) * std::min(is_object[cell], 1.0F);
    if (!(squared_score >= weakest_score * weakest_score)) continue;
    const int column = cell % columns, row = cell / columns;
    const auto point = [&](const float* offset) {
      return Point{(column + offset[0]) * stride, (row + offset[1]) * stride};
    };
    const float *box = outputs[2].ptr<float>(0, cell), *marks = outputs[3].ptr<float>(0, cell);
    candidates.push_back(
        {.box = Box::around(point(box), std::exp(box[2]) * stride, std::exp(box[3]) * stride),
         .score = std::sqrt(squared_score),
         .landmarks = Landmarks{point(marks), point(marks + 2), point(marks + 4), point(marks + 6), point(marks + 8)}});
  }
}

// Wheels and other round things look like faces in the fine pass only, so a face that is large enough for the coarse
// pass to see loses part of the difference between the two scores.
float confirmed_score(const Detection& face, const std::vector<Detection>& coarse_pass) {
  constexpr double share_lost = 0.3, unseen_side = 24, well_seen_side = 48;
  float coarse_score = 0;
  for (const Detection& other : coarse_pass)
    if (iou(face.box, other.box) > kSameFaceIou) coarse_score = std::max(coarse_score, other.score);
  const double seen = ramp(face.box.side(), unseen_side, well_seen_side);
  return face.score - share_lost * seen * std::max(face.score - coarse_score, 0.0F);
}

// The parts of the picture that hold these hints and some of their surroundings. No two overlap, so each face is seen
// once and whole. They start on the coarsest cells, so that it scores much as in the whole picture.
std::vector<cv::Rect> parts_about(const std::vector<Detection>& hints, cv::Size picture) {
  constexpr int cell = kStrides.back(), margin = 40;
  std::vector<cv::Rect> parts;
  for (const Detection& hint : hints) {
    const Box wide = Box::around(hint.box.centre(), hint.box.width + 2 * margin, hint.box.height + 2 * margin);
    const Box area = intersection(wide, Box::whole(picture.width, picture.height));
    if (area.empty()) continue;
    cv::Rect part(cv::Point(cvFloor(area.left / cell), cvFloor(area.top / cell)) * cell,
                  cv::Point(cvCeil(area.right() / cell), cvCeil(area.bottom() / cell)) * cell);
    const auto overlaps = [&](const cv::Rect& other) { return !(part & other).empty(); };
    for (auto other = parts.begin(); (other = std::ranges::find_if(parts, overlaps)) != parts.end();) {
      part |= *other;
      parts.erase(other);
    }
    parts.push_back(part & cv::Rect({}, picture));
  }
  return parts;
}

class YuNet : public FaceDetector {
 public:
  YuNet(const ModelSet& models, Device device) : scanner_(models, device) {}

  std::vector<Detection> detect(const Picture& picture) const override {
    const cv::Mat large = shrunk(picture.bgr, kFineSide);
    // YuNet is made for faces up to 300 pixels, and is poor in shadow.
    const cv::Mat small = equalised(shrunk(large, kCoarseSide), 4);
    std::vector<Detection> coarse = scanner_.scan(small, kHintScore);
    rescale(coarse, small.size(), large.size());

    std::vector<Detection> both;
    for (const cv::Rect& part : parts_about(coarse, large.size())) {
      std::vector<Detection> fine = scanner_.scan(large(part), kWeakestScore);
      move_detections(fine, {.shift = {1.0 * part.x, 1.0 * part.y}});
      both.insert(both.end(), fine.begin(), fine.end());
    }
    std::erase_if(coarse, [](const Detection& hint) { return hint.score < kWeakestScore; });
    both.insert(both.end(), coarse.begin(), coarse.end());

    std::vector<Detection> faces;
    for (const std::vector<Detection>& group : overlapping_groups(std::move(both))) {
      Detection& face = faces.emplace_back(group.front());
      face.box = mean_box(group);
      face.score = confirmed_score(face, coarse);
    }
    rescale(faces, large.size(), picture.full_size);
    finish(faces, picture.full_size);
    return faces;
  }

  int long_side() const override { return kFineSide; }
  Device device() const override { return scanner_.device(); }

 private:
  FaceScanner scanner_;
};

}  // namespace

FaceScanner::FaceScanner(const ModelSet& models, Device device)
    : network_(models.path(kYunetFile), yunet_spec(), device) {}

std::vector<Detection> FaceScanner::scan(const cv::Mat& bgr, float weakest_score) const {
  const cv::Size padded(cv::alignSize(bgr.cols, kStrides.back()), cv::alignSize(bgr.rows, kStrides.back()));
  const std::vector<cv::Mat> outputs = network_.run(padded_picture(bgr, padded));
  std::vector<Detection> found;
  for (std::size_t i = 0; i < kStrides.size(); ++i)
    add_candidates(&outputs[4 * i], kStrides[i], padded.width / kStrides[i], weakest_score, found);
  return found;
}

std::unique_ptr<FaceDetector> load_yunet(const ModelSet& models, Device device) {
  return std::make_unique<YuNet>(models, device);
}

}  // namespace egotrack
