#include "egotrack/follow/struck_features.h"

#include <map>
#include <opencv2/imgproc.hpp>

namespace egotrack {
namespace {

// In fractions of a cell.
struct Part {
  double left, top, width, height, weight;
};

// Each weight holds the paper's normalising factor.
const std::array<std::vector<Part>, 6> kHaarTypes = {{
    {{0, 0, 1, 0.5, 2}, {0, 0.5, 1, 0.5, -2}},
    {{0, 0, 0.5, 1, 2}, {0.5, 0, 0.5, 1, -2}},
    {{0, 0, 1, 1, 1.5}, {1 / 3.0, 0, 1 / 3.0, 1, -4.5}},
    {{0, 0, 1, 1, 1.5}, {0, 1 / 3.0, 1, 1 / 3.0, -4.5}},
    {{0, 0, 1, 1, -2}, {0, 0, 0.5, 0.5, 4}, {0.5, 0.5, 0.5, 0.5, 4}},
    {{0, 0, 1, 1, 4 / 3.0}, {0.25, 0.25, 0.5, 0.5, -16 / 3.0}},
}};
constexpr std::array kCellCentres = {0.2, 0.4, 0.6, 0.8};

}  // namespace

FeatureLayout::FeatureLayout(cv::Size box) : box(box) {
  std::map<Corner, int> known;
  const auto corner = [&](int x, int y, int channel) {
    const auto [entry, added] = known.try_emplace({x, y, channel}, corners.size());
    if (added) corners.push_back(entry->first);
    return entry->second;
  };
  const auto add_feature = [&](double x, double y, double side, int channel, std::span<const Part> parts) {
    const auto edge = [&](double centre, double share, int pixels) {
      return cvFloor((centre + (share - 0.5) * side) * pixels + 0.500001);
    };
    for (const Part& part : parts) {
      const int left = edge(x, part.left, box.width), right = edge(x, part.left + part.width, box.width);
      const int top = edge(y, part.top, box.height), bottom = edge(y, part.top + part.height, box.height);
      const double weight = part.weight * part.width * part.height / (255.0 * (right - left) * (bottom - top));
      rectangles.push_back({{corner(left, top, channel), corner(right, top, channel), corner(left, bottom, channel),
                             corner(right, bottom, channel)},
                            static_cast<float>(weight)});
    }
    ends.push_back(static_cast<int>(rectangles.size()));
  };

  for (const double y : kCellCentres) {
    for (const double x : kCellCentres) {
      for (const double side : {0.2, 0.4}) {
        for (const auto& type : kHaarTypes) add_feature(x, y, side, 0, type);
      }
    }
  }
  for (int channel = 0; channel < 3; ++channel) {
    const std::array mean = {Part{0, 0, 1, 1, kColourWeights[channel]}};
    for (const double y : kCellCentres) {
      for (const double x : kCellCentres) add_feature(x, y, 0.2, channel, mean);
    }
  }
}

cv::Mat struck_integral(const cv::Mat& bgr) {
  cv::Mat colours, integral;
  cv::cvtColor(bgr, colours, cv::COLOR_BGR2YCrCb);
  cv::integral(colours, integral, CV_32S);
  return integral;
}

}  // namespace egotrack
