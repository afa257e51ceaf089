// dlib's ResNet, the bundled set's face embedder.

#include <opencv2/core.hpp>

#include "egotrack/models/alignment.h"
#include "egotrack/models/bundled.h"
#include "egotrack/models/face_networks.h"
#include "egotrack/models/onnx_file.h"

namespace egotrack {
namespace {

// The less a face shows, the nearer its vector is to that of a blank picture.
constexpr double kUselessDistance = 0.42, kClearDistance = 0.82;

class ResNet : public FaceEmbedder {
 public:
  ResNet(const std::filesystem::path& path, Device device)
      : network_(path, resnet_spec(), device), calibration_(read_onnx_tables(path.parent_path() / kCalibrationFile)) {}

  void embed(const Picture& picture, Detection& face) const override {
    const cv::Mat chip = face_chip(picture, landmarks_of(face), kResnetChipLandmarks, kResnetChipSide);
    const cv::Mat raw = network_.run(picture_tensor(chip, chip.size(), Channels::rgb))[0];
    // Row by row, as OpenCV would hand a matrix product to a BLAS with threads of its own.
    const cv::Mat centred = raw - calibration_.at("centre"), &whitening = calibration_.at("whitening");
    face.embedding.resize(whitening.rows);
    for (int i = 0; i < whitening.rows; ++i) face.embedding[i] = whitening.row(i).dot(centred);
    cv::normalize(face.embedding, face.embedding);
    face.quality = ramp(cv::norm(raw, calibration_.at("blank")), kUselessDistance, kClearDistance);
  }

 private:
  Network network_;
  std::map<std::string, cv::Mat> calibration_;
};

}  // namespace

std::unique_ptr<FaceEmbedder> load_resnet(const ModelSet& models, Device device) {
  return std::make_unique<ResNet>(models.path(kResnetFile), device);
}

}  // namespace egotrack
