#include "egotrack/follow/meem_features.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

#include "egotrack/media/pictures.h"

namespace egotrack::meem {
namespace {

constexpr double kTemplateSide = 12;
constexpr int kThinnestTemplate = 3, kLongestTemplate = 48;
constexpr int kPixelsPerCell = 2;  // So that the rank's window is four cells wide.
constexpr int kBorder = kRankWindow / 2;
constexpr int kBinWidth = 8;       // Of L, for the rank.
constexpr double kGreyChroma = 1;  // The mean difference between channels that coding leaves in a grey video.

// CIE Lab of RGB taken as linear, with each channel stretched to 0..255.
class Lab {
 public:
  Lab() {
    for (int step = 0; step < std::ssize(roots_); ++step) {
      const double share = step / (255.0 * kSteps);
      roots_[step] = share > 0.008856 ? std::cbrt(share) : 7.787 * share + 16.0 / 116;
    }
  }

  float lightness(const cv::Vec3b& bgr) const { return 2.55F * (116 * y(bgr) - 16); }
  float a(const cv::Vec3b& bgr) const { return stretched(500 * (root(bgr, 0.189828F, 0.376219F, 0.433953F) - y(bgr))); }
  float b(const cv::Vec3b& bgr) const { return stretched(200 * (y(bgr) - root(bgr, 0.872766F, 0.109477F, 0.017758F))); }

 private:
  static constexpr int kSteps = 16;  // Of the table, to one level of a pixel.

  // Without the factor 3, nearly all natural colours would have one code.
  static float stretched(float chroma) { return 255.0F / 220 * (3 * chroma + 110); }
  float y(const cv::Vec3b& bgr) const { return root(bgr, 0.072169F, 0.715160F, 0.212671F); }
  float root(const cv::Vec3b& bgr, float blue, float green, float red) const {
    return roots_[cvRound(kSteps * (blue * bgr[0] + green * bgr[1] + red * bgr[2]))];
  }

  std::array<float, 255 * kSteps + 1> roots_{};
};

// Ones up to the value's level, then zeros. A linear SVM on such codes acts as one with an intersection kernel.
template <int Steps>
void thermometer(float value, float* code) {
  for (int step = 0; step < Steps; ++step) code[step] = value > 255.0F * (step + 1) / (Steps + 1) ? 1 : 0;
}

// Each cell takes the pixel at its centre. `pixels` has a border for the rank's windows.
cv::Mat1f encode(const cv::Mat3b& pixels, cv::Size cells, Palette palette) {
  static const Lab lab;
  std::vector<std::int8_t> counts(cv::alignSize(cells.width * kPixelsPerCell, kRankBlock));
  cv::Mat_<std::int8_t> bins(pixels.rows, std::ssize(counts) + 2 * kBorder, std::int8_t{0});
  for (int y = 0; y < pixels.rows; ++y) {
    std::transform(pixels[y], pixels[y] + pixels.cols, bins[y],
                   [](const cv::Vec3b& bgr) { return cvRound(lab.lightness(bgr)) / kBinWidth; });
  }

  cv::Mat1f codes(cells.height, cells.width * kCodeLength);
  for (int y = 0; y < cells.height; ++y) {
    count_darker(bins[y * kPixelsPerCell], bins.cols, counts);
    const cv::Vec3b* centres = &pixels(y * kPixelsPerCell + kBorder, kBorder);
    float* code = codes[y];
    for (int x = 0; x < cells.width * kPixelsPerCell; x += kPixelsPerCell, code += kCodeLength) {
      const float rank = 255.0F * counts[x] / (kRankWindow * kRankWindow);
      if (palette == Palette::grey) {
        thermometer<8>(lab.lightness(centres[x]), code);
        thermometer<8>(rank, code + 8);
      } else {
        thermometer<4>(lab.lightness(centres[x]), code);
        thermometer<4>(lab.a(centres[x]), code + 4);
        thermometer<4>(lab.b(centres[x]), code + 8);
        thermometer<4>(rank, code + 12);
      }
    }
  }
  return codes;
}

}  // namespace

Palette palette_of(const Picture& picture) {
  std::array<cv::Mat, 3> channels;
  cv::split(picture.bgr, channels.data());
  const double chroma =
      cv::norm(channels[0], channels[1], cv::NORM_L1) + cv::norm(channels[1], channels[2], cv::NORM_L1);
  return chroma < kGreyChroma * picture.bgr.total() ? Palette::grey : Palette::colour;
}

cv::Size template_of(const Box& target) {
  const auto cells = [&](double length) {
    return std::clamp(cvRound(kTemplateSide * length / target.side()), kThinnestTemplate, kLongestTemplate);
  };
  return {cells(target.width), cells(target.height)};
}

CellMap::CellMap(const Picture& picture, Palette palette, const Box& box, cv::Size shape, cv::Rect places)
    : shape_(shape), places_(places.size()) {
  const double cell_width = box.width / shape.width, cell_height = box.height / shape.height;
  first_cell_ = {box.left + places.x * cell_width, box.top + places.y * cell_height, cell_width, cell_height};

  const cv::Size cells = places_ + shape - cv::Size(1, 1);
  const cv::Size size = cells * kPixelsPerCell + cv::Size(2 * kBorder, 2 * kBorder);
  const double pixel_width = cell_width / kPixelsPerCell, pixel_height = cell_height / kPixelsPerCell;
  const Box region{first_cell_.centre().x - (kBorder + 0.5) * pixel_width,
                   first_cell_.centre().y - (kBorder + 0.5) * pixel_height, size.width * pixel_width,
                   size.height * pixel_height};
  codes_ = encode(cut_out(picture, region, size), cells, palette);
}

Box CellMap::box_at(cv::Point2d place) const {
  return {first_cell_.left + place.x * first_cell_.width, first_cell_.top + place.y * first_cell_.height,
          shape_.width * first_cell_.width, shape_.height * first_cell_.height};
}

cv::Mat1f CellMap::codes_with_stride(int stride) const {
  cv::Mat1f wide(codes_.rows, stride);
  codes_.copyTo(wide.colRange(0, codes_.cols));
  return wide;
}

cv::Mat1f CellMap::scores(std::span<const float> weights, float bias) const {
  std::vector<const float*> samples;
  samples.reserve(places_.area());
  for (int y = 0; y < places_.height; ++y) {
    for (int x = 0; x < places_.width; ++x) samples.push_back(sample_at({x, y}));
  }
  cv::Mat1f scores(places_);
  const std::span all(scores[0], samples.size());
  dot_products(weights.data(), runs(), samples, all);
  for (float& score : all) score += bias;
  return scores;
}

}  // namespace egotrack::meem
