#include "egotrack/models/from_dlib/calibration.h"

#include <fstream>
#include <opencv2/imgproc.hpp>

#include "egotrack/models/from_dlib/dlib_models.h"

namespace egotrack {
namespace {

constexpr int kChipSide = 150, kSamplesOfEachKind = 60;

// The file ends with 200 grey pictures of 25 x 25 doubles. The first hundred are faces.
cv::Mat read_small_faces(const std::filesystem::path& path) {
  cv::Mat pictures(200 * 25, 25, CV_64F);
  const std::streamsize size = pictures.total() * sizeof(double);
  if (!std::ifstream(path, std::ios::binary).seekg(-size, std::ios::end).read(pictures.ptr<char>(), size))
    throw std::runtime_error(path.string() + " cannot be read");
  return pictures;
}

cv::Mat chip_of(const cv::Mat& small_face) {
  constexpr int margin = 15;
  cv::Mat chip;
  cv::resize(small_face, chip, {kChipSide - 2 * margin, kChipSide - 2 * margin}, 0, 0, cv::INTER_CUBIC);
  cv::copyMakeBorder(chip, chip, margin, margin, margin, margin, cv::BORDER_REPLICATE);
  cv::merge(std::vector<cv::Mat>{0.75 * chip, 0.85 * chip, 1.1 * chip}, chip);  // The tint of skin.
  chip.convertTo(chip, CV_8U, 255);
  return chip;
}

cv::Mat blotches(cv::RNG& random) {
  cv::Mat chip(6, 6, CV_8UC3);
  random.fill(chip, cv::RNG::UNIFORM, 0, 256);
  cv::resize(chip, chip, {kChipSide, kChipSide}, 0, 0, cv::INTER_CUBIC);
  return chip;
}

}  // namespace

std::map<std::string, cv::Mat> embedding_calibration(const std::filesystem::path& small_faces) {
  // A wearable camera's faces lie between blurred faces and coloured blotches, so both make up the population.
  const cv::Mat faces = read_small_faces(small_faces);
  cv::RNG random(1);
  cv::Mat population;
  for (int i = 0; i < kSamplesOfEachKind; ++i) {
    population.push_back(dlib_models::embedding(chip_of(faces.rowRange(25 * i, 25 * (i + 1)))));
    population.push_back(dlib_models::embedding(blotches(random)));
  }

  cv::Mat covariance, centre, variances, axes;
  cv::calcCovarMatrix(population, covariance, centre, cv::COVAR_NORMAL | cv::COVAR_ROWS | cv::COVAR_SCALE, CV_32F);
  cv::eigen(covariance, variances, axes);
  // So few samples know only the widest axes. Adding the mean variance leaves the others alone.
  cv::Mat gains;
  cv::pow(variances + cv::mean(variances), -0.5, gains);
  // Turning back from the axes makes the result the same on machines that round them differently.
  const cv::Mat whitening = axes.t() * cv::Mat::diag(gains) * axes;
  const cv::Mat blank(kChipSide, kChipSide, CV_8UC3, cv::Scalar::all(115));
  return {{"centre", centre}, {"whitening", whitening}, {"blank", dlib_models::embedding(blank)}};
}

}  // namespace egotrack
