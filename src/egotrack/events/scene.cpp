#include "egotrack/events/scene.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace egotrack {
namespace {

using Histogram = std::vector<float>;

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

// The roots of the shares, scaled to length `weight`, so that no large bin drowns the others.
Histogram rooted(Histogram histogram, float power, double weight) {
  constexpr float stray_share = 4e-4f;  // Added to each bin, as the root would otherwise magnify a stray pixel.
  const float total = std::accumulate(histogram.begin(), histogram.end(), 1e-6f);
  for (float& count : histogram) count = std::pow(count / total + stray_share, power);
  cv::normalize(histogram, histogram, weight);
  return histogram;
}

// Colours apart from their brightness, in the upper and the lower half.
Histogram tints(const cv::Mat_<cv::Vec3f>& bgr) {
  constexpr int side = 8;
  Histogram histogram(2 * side * side);
  for (int y = 0; y < bgr.rows; ++y) {
    for (int x = 0; x < bgr.cols; ++x) {
      const auto [blue, green, red] = bgr(y, x).val;
      const float light = blue + green + red + 0.15f;  // The addition draws dark pixels, which are noisy, to grey.
      const float warmth = (red - blue) / light, magenta = ((red + blue) / 2 - green) / light;
      vote<2>(&histogram[2 * y / bgr.rows * side * side], side, {0.5f + 1.3f * warmth, 0.35f + 3.5f * magenta});
    }
  }
  return histogram;
}

Histogram colours(const cv::Mat_<cv::Vec3f>& bgr) {
  constexpr int side = 4;
  Histogram histogram(side * side * side);
  for (const cv::Vec3f& pixel : bgr) vote<3>(histogram.data(), side, {pixel[0], pixel[1], pixel[2]});
  return histogram;
}

struct Edges {
  Histogram directions, strengths;
};

// In the upper, middle and lower third.
Edges edges(const cv::Mat& grey) {
  constexpr int bands = 3, directions = 8, strengths = 6;
  constexpr float faintest = 0.004f;  // Each further bin of strength holds edges twice as strong.
  cv::Mat_<float> along_x, along_y, strength, angle;
  cv::Sobel(grey, along_x, CV_32F, 1, 0, 3, 1.0 / 8);
  cv::Sobel(grey, along_y, CV_32F, 0, 1, 3, 1.0 / 8);
  cv::cartToPolar(along_x, along_y, strength, angle, /*angleInDegrees=*/true);

  Edges found{Histogram(bands * directions), Histogram(bands * strengths)};
  for (int y = 0; y < grey.rows; ++y) {
    const int band = y * bands / grey.rows;
    for (int x = 0; x < grey.cols; ++x) {
      const int direction = cvRound(angle(y, x) * (directions / 360.0f)) % directions;
      const int octave = std::bit_width(static_cast<unsigned>(strength(y, x) / faintest));
      found.directions[band * directions + direction] += std::sqrt(strength(y, x));
      found.strengths[band * strengths + std::min(octave, strengths - 1)] += 1;
    }
  }
  return found;
}

}  // namespace

std::vector<float> describe_scene(const cv::Mat& bgr) {
  const cv::Mat as_taken = miniature(bgr), even = levelled(as_taken);
  const Edges texture = edges(grey_of(even));
  // Colours take the fourth root. Which of them occur tells more of a setting than how much of the picture each
  // fills, since that changes whenever the wearer turns. One part keeps the exposure, to tell indoors from outdoors.
  const Histogram parts[] = {rooted(tints(halved(even)), 0.25, 1), rooted(colours(halved(as_taken)), 0.25, 0.5),
                             rooted(texture.directions, 0.5, 0.4), rooted(texture.strengths, 0.5, 0.4)};
  std::vector<float> scene;
  for (const Histogram& part : parts) scene.insert(scene.end(), part.begin(), part.end());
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
