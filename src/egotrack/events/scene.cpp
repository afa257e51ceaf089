#include "egotrack/events/scene.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace egotrack {
namespace {

using Part = std::vector<float>;

cv::Mat halved(const cv::Mat& picture) {
  cv::Mat half;
  cv::resize(picture, half, {}, 0.5, 0.5, cv::INTER_AREA);
  return half;
}

// 64x48 floats from 0 to 1. Averaging 16 samples for each is several times quicker than averaging every pixel.
cv::Mat miniature(const cv::Mat& bgr) {
  cv::Mat samples, small;
  cv::resize(bgr, samples, {256, 192}, 0, 0, cv::INTER_LINEAR);
  halved(halved(samples)).convertTo(small, CV_32F, 1.0 / 255);
  return small;
}

cv::Mat grey_of(const cv::Mat& bgr) {
  cv::Mat grey;
  cv::transform(bgr, grey, cv::Matx13f::all(1.0f / 3));
  return grey;
}

float quantile(const cv::Mat& picture, double share) {
  std::vector<float> values = picture.reshape(1, 1);
  const auto rank = values.begin() + static_cast<int>(share * (values.size() - 1));
  std::ranges::nth_element(values, rank);
  return *rank;
}

// Undoes exposure and veiling glare, which change from photo to photo in one setting.
cv::Mat levelled(const cv::Mat& bgr) {
  constexpr float least_range = 0.08f;  // A blank picture's noise is not stretched into detail.
  const cv::Mat coarse = halved(bgr);
  const float black = quantile(coarse, 0.005), range = std::max(quantile(coarse, 0.99) - black, least_range);
  cv::Mat result;
  bgr.convertTo(result, CV_32F, 1 / range, -black / range);
  return cv::max(result, 0);
}

// Shares one vote among the bins around a point, whose coordinates run from 0 to 1. A small change of colour then
// makes a small change in the histogram.
template <std::size_t dimensions>
void vote(float* bins, int side, const std::array<float, dimensions>& point) {
  std::array<int, dimensions> below;
  std::array<float, dimensions> beyond;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const float place = std::clamp(point[axis], 0.0f, 0.9999f) * (side - 1);
    below[axis] = static_cast<int>(place);
    beyond[axis] = place - below[axis];
  }
  for (int corner = 0; corner < 1 << dimensions; ++corner) {
    int bin = 0;
    float weight = 1;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      const int upper = corner >> axis & 1;
      bin = bin * side + below[axis] + upper;
      weight *= upper ? beyond[axis] : 1 - beyond[axis];
    }
    bins[bin] += weight;
  }
}

// The square roots of the shares, so that distance is Hellinger's and no large bin drowns the others.
Part rooted(Part histogram) {
  const float total = std::accumulate(histogram.begin(), histogram.end(), 1e-6f);
  for (float& count : histogram) count = std::sqrt(count / total);
  return histogram;
}

// Colours apart from their brightness, in the upper and the lower half.
Part tints(const cv::Mat_<cv::Vec3f>& bgr) {
  constexpr int side = 8;
  Part histogram(2 * side * side);
  for (int y = 0; y < bgr.rows; ++y) {
    for (int x = 0; x < bgr.cols; ++x) {
      const auto [blue, green, red] = bgr(y, x).val;
      const float light = blue + green + red + 0.15f;  // The addition draws dark pixels, which are noisy, to grey.
      const float warmth = (red - blue) / light, magenta = ((red + blue) / 2 - green) / light;
      vote<2>(&histogram[2 * y / bgr.rows * side * side], side, {0.5f + 1.3f * warmth, 0.35f + 3.5f * magenta});
    }
  }
  return rooted(histogram);
}

Part colours(const cv::Mat_<cv::Vec3f>& bgr) {
  constexpr int side = 4;
  Part histogram(side * side * side);
  for (const cv::Vec3f& pixel : bgr) vote<3>(histogram.data(), side, {pixel[0], pixel[1], pixel[2]});
  return rooted(histogram);
}

Part layout(const cv::Mat& bgr) {
  cv::Mat cells;
  cv::resize(bgr, cells, {4, 3}, 0, 0, cv::INTER_AREA);
  return cv::Mat(cells / 3).reshape(1, 1);
}

struct Edges {
  Part directions, strengths;
};

// In the upper, middle and lower third.
Edges edges(const cv::Mat& grey) {
  constexpr int bands = 3, directions = 8, strengths = 6;
  constexpr float faintest = 0.004f;  // Each further bin of strength holds edges twice as strong.
  cv::Mat_<float> along_x, along_y, strength, angle;
  cv::Sobel(grey, along_x, CV_32F, 1, 0, 3, 1.0 / 8);
  cv::Sobel(grey, along_y, CV_32F, 0, 1, 3, 1.0 / 8);
  cv::cartToPolar(along_x, along_y, strength, angle);

  Edges found{Part(bands * directions), Part(bands * strengths)};
  for (int y = 0; y < grey.rows; ++y) {
    const int band = y * bands / grey.rows;
    for (int x = 0; x < grey.cols; ++x) {
      const int direction = std::lround(angle(y, x) / (2 * std::numbers::pi) * directions) % directions;
      const int octave = std::ilogb(std::max(2 * strength(y, x) / faintest, 1.0f));
      found.directions[band * directions + direction] += std::sqrt(strength(y, x));
      found.strengths[band * strengths + std::min(octave, strengths - 1)] += 1;
    }
  }
  return {rooted(found.directions), rooted(found.strengths)};
}

}  // namespace

std::vector<float> describe_scene(const cv::Mat& bgr) {
  const cv::Mat as_taken = miniature(bgr), fine = levelled(as_taken), coarse = halved(fine);
  const Edges fine_edges = edges(grey_of(fine)), coarse_edges = edges(grey_of(coarse));

  std::vector<float> scene;
  const auto add = [&](const Part& part, float weight) {
    for (const float value : part) scene.push_back(weight * value);
  };
  add(tints(coarse), 1);
  add(colours(halved(as_taken)), 0.8f);  // Exposure is kept here, as it tells indoors from outdoors.
  add(layout(coarse), 0.7f);
  add(fine_edges.directions, 0.8f);
  add(coarse_edges.directions, 0.8f);
  add(fine_edges.strengths, 0.6f);
  return scene;
}

bool is_usable(const cv::Mat& bgr) {
  // In grey levels. The darkest test photos in which a face still shows span 22 levels and have details of 5.
  constexpr float least_range = 14, least_detail = 2.5, dim = 90;
  const cv::Mat grey = 255 * grey_of(miniature(bgr));
  if (quantile(grey, 0.995) - quantile(grey, 0.005) < least_range) return false;

  // A finger or a coat over the lens leaves a dim glow with no edge in it. A clear sky has none either, but is bright.
  if (quantile(grey, 0.5) > dim) return true;
  cv::Mat smooth;
  cv::GaussianBlur(grey, smooth, {}, 1.5);
  return quantile(cv::abs(grey - smooth), 0.995) >= least_detail;
}

}  // namespace egotrack
