// SFace (Zhong et al. 2021), the standard set's face embedder.

#include <opencv2/imgproc.hpp>

#include "egotrack/models/alignment.h"
#include "egotrack/models/face_networks.h"
#include "egotrack/models/model_files.h"
#include "egotrack/models/network.h"

namespace egotrack {
namespace {

constexpr int kChipSide = 112;
constexpr Landmarks kChipLandmarks{
    {{38.2946, 51.6963}, {73.5318, 51.5014}, {56.0252, 71.7366}, {41.5493, 92.3655}, {70.7299, 92.2041}}};

// The raw vector is short for what is dark, blurred or no face, and long for a clear face.
constexpr double kUselessLength = 2, kClearLength = 12;

class SFace : public FaceEmbedder {
 public:
  SFace(const ModelSet& models, Device device)
      : network_(models.path(kSfaceFile),
                 {.input = {"data", {1, 3, kChipSide, kChipSide}},
                  .outputs = {{"fc1", {1, 128}}},
                  .lean = true,
                  .bytes_allowed = true},
                 device) {}

  void embed(const Picture& picture, Detection& face) const override {
    cv::Mat chip = face_chip(picture, landmarks_of(face), kChipLandmarks, kChipSide);
    cv::cvtColor(chip, chip, cv::COLOR_BGR2RGB);
    const cv::Mat raw = network_.run(chip)[0];
    cv::normalize(raw, face.embedding);
    face.quality = ramp(cv::norm(raw), kUselessLength, kClearLength);
  }

 private:
  Network network_;
};

}  // namespace

std::unique_ptr<FaceEmbedder> load_sface(const ModelSet& models, Device device) {
  return std::make_unique<SFace>(models, device);
}

}  // namespace egotrack
