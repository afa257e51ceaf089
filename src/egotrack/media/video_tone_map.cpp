#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "egotrack/media/video_colours.h"

namespace egotrack {
namespace {

// Light is counted in 16384ths of white paper, which HDR shows at 203 cd/m2 (ITU-R BT.2408).
constexpr double kWhiteNits = 203;
constexpr int kWhite = 1 << 14, kBrightest = 4 * kWhite - 1;

// Both curves are those of ITU-R BT.2100. HLG's is for a display of 1000 cd/m2, and is applied to each channel alone.
double nits(double signal, Transfer transfer) {
  if (transfer == Transfer::hlg) {
    const double scene =
        signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * std::pow(scene, 1.2);
  }
  const double power = std::pow(signal, 1 / 78.84375);
  return 10000 * std::pow(std::max(power - 0.8359375, 0.0) / (18.8515625 - 18.6875 * power), 1 / 0.1593017578125);
}

std::array<int, 256> light_table(Transfer transfer) {
  std::array<int, 256> light{};
  for (int level = 0; level < 256; ++level) light[level] = cvRound(kWhite * nits(level / 255.0, transfer) / kWhiteNits);
  return light;
}

// Light up to half of white is kept, which takes in faces. The rest is pressed smoothly into the other half.
std::array<std::uint8_t, kBrightest + 1> level_table() {
  std::array<std::uint8_t, kBrightest + 1> level{};
  for (int step = 0; step <= kBrightest; ++step) {
    const double light = 1.0 * step / kWhite;
    level[step] = cvRound(255 * std::pow(light <= 0.5 ? light : 1 - 0.25 / light, 1 / 2.4));
  }
  return level;
}

}  // namespace

void tone_map(cv::Mat& bgr, Transfer transfer) {
  static const auto hlg = light_table(Transfer::hlg), pq = light_table(Transfer::pq);
  static const auto levels = level_table();
  const auto& light = transfer == Transfer::hlg ? hlg : pq;
  const auto level = [](int in_1024ths) { return levels[std::clamp(in_1024ths >> 10, 0, kBrightest)]; };
  for (int row = 0; row < bgr.rows; ++row) {
    for (std::uint8_t *pixel = bgr.ptr(row), *end = pixel + 3 * bgr.cols; pixel != end; pixel += 3) {
      const int blue = light[pixel[0]], green = light[pixel[1]], red = light[pixel[2]];
      pixel[0] = level(1146 * blue - 103 * green - 19 * red);  // From BT.2020's primaries to BT.709's.
      pixel[1] = level(-8 * blue + 1160 * green - 128 * red);
      pixel[2] = level(-74 * blue - 602 * green + 1700 * red);
    }
  }
}

}  // namespace egotrack
