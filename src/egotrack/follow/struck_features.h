#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

namespace egotrack {

constexpr int kHaarFeatures = 192;                       // Of the brightness, as in STRUCK.
constexpr int kStruckFeatures = kHaarFeatures + 3 * 16;  // And the mean colour of 16 cells.
// Of Y, Cr and Cb in those means. Clothes differ far less in Cr and Cb than they do in brightness.
constexpr std::array kColourWeights = {1.0, 8.0, 8.0};
// The Haar features are scaled to this length, or less if theirs is not well above that of noise.
constexpr float kHaarLength = 2.2F;
constexpr float kHaarNoise = 0.2F;

// The feature vectors of some boxes, with each feature's values side by side.
class Samples {
 public:
  static constexpr int kBlock = 16;  // Vector code works on whole blocks, so there is room for one more.

  explicit Samples(int capacity)
      : stride_((((capacity + kBlock - 1) / kBlock + 1) | 1) * kBlock), values_(stride_ * kStruckFeatures) {}

  float* feature(int index) { return values_.data() + index * stride_; }
  const float* feature(int index) const { return values_.data() + index * stride_; }

  int count = 0;

 private:
  int stride_;  // An odd number of cache lines, which spreads a block over the cache.
  std::vector<float> values_;
};

// The features of a box of one size, as weighted sums of rectangles. Each is a mean, so all sizes give like values.
struct FeatureLayout {
  struct Rectangle {
    std::array<int, 4> corners;  // Indices: top left, top right, bottom left, bottom right.
    float weight;
  };
  struct Corner {
    int x, y, channel;
    auto operator<=>(const Corner&) const = default;
  };

  // The box must be at least kMinLayoutSide wide and high.
  explicit FeatureLayout(cv::Size box);

  cv::Size box;
  std::vector<Corner> corners;  // Rectangles share most of theirs.
  std::vector<Rectangle> rectangles;
  std::vector<int> ends;  // For each feature, where its rectangles end.
};

constexpr int kMinLayoutSide = 15;

// The integral image of a picture's Y, Cr and Cb, interleaved.
cv::Mat struck_integral(const cv::Mat& bgr);

// Appends the features of the boxes with these top left corners, which must lie inside the picture.
void append_features(const cv::Mat& integral, const FeatureLayout& layout, std::span<const cv::Point> places,
                     Samples& samples);

}  // namespace egotrack
