#include "egotrack/bags/attire.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/media/pictures.h"
#include "egotrack/models/alignment.h"

namespace egotrack {
namespace {

// Studies store attires, so a change to this layout needs a migration.
enum Part { kSkin = 0, kHair = 4, kClothes = 8, kHead = 12, kBackdrop = 54 };
constexpr int kHeadColumns = 6, kHeadRows = 7;
static_assert(kHead + kHeadColumns * kHeadRows == kBackdrop);

// In face heights from the face's centre.
constexpr Box kSurround{-0.6, -0.7, 1.2, 2.2}, kHeadArea{-0.6, -0.7, 1.2, 1.4};
constexpr Box kSkinArea{-0.2, -0.2, 0.4, 0.45}, kHairArea{-0.3, -0.7, 0.6, 0.3}, kClothesArea{-0.55, 0.85, 1.1, 0.65};
constexpr int kPixelsPerFace = 20;
constexpr float kNoiseLevel = 8;  // Added before a logarithm, so that the noise in a shadow is not taken for colour.

// In logarithms, where a change of light is the same shift for every part of a person.
struct Colour {
  float in_picture, lightness, red, blue;

  Colour(std::span<const float> attire, Part part)
      : in_picture(attire[part]), lightness(attire[part + 1]), red(attire[part + 2]), blue(attire[part + 3]) {}

  Colour beside(const Colour& skin) const {
    Colour relative = *this;
    relative.lightness -= skin.lightness;
    relative.red -= skin.red;
    relative.blue -= skin.blue;
    return relative;
  }
};

double hue_distance(const Colour& a, const Colour& b) { return std::hypot(a.red - b.red, a.blue - b.blue); }

// Positive under the usual distance between two faces of an event, and negative above it.
double closeness(double distance, double usual) { return -std::log((distance + 0.05) / usual); }

double clothes_evidence(std::span<const float> a, std::span<const float> b) {
  const Colour clothes_a(a, kClothes), clothes_b(b, kClothes);
  if (clothes_a.in_picture == 0 || clothes_b.in_picture == 0) return 0;
  const Colour relative_a = clothes_a.beside({a, kSkin}), relative_b = clothes_b.beside({b, kSkin});
  return 0.6 * closeness(hue_distance(clothes_a, clothes_b), 0.275) +
         0.72 * closeness(hue_distance(relative_a, relative_b), 0.275) +
         0.84 * closeness(std::abs(relative_a.lightness - relative_b.lightness), 0.39);
}

cv::Rect pixels_of(const Box& area) {
  const Box box =
      Box{area.left - kSurround.left, area.top - kSurround.top, area.width, area.height}.scaled(kPixelsPerFace);
  return {cvRound(box.left), cvRound(box.top), cvRound(box.width), cvRound(box.height)};
}

// The median ignores a hand, a cup or the background at the area's rim.
std::array<float, 3> log_median(const cv::Mat& bgr) {
  std::array<float, 3> logs{};
  for (int channel = 0; channel < 3; ++channel) {
    cv::Mat plane;
    cv::extractChannel(bgr, plane, channel);
    uchar* const median = plane.data + plane.total() / 2;
    std::nth_element(plane.data, median, plane.data + plane.total());
    logs[channel] = std::log(*median + kNoiseLevel);
  }
  return logs;
}

cv::Mat coarse_logs(const cv::Mat& bgr, cv::Size cells) {
  cv::Mat grey;
  cv::cvtColor(bgr, grey, cv::COLOR_BGR2GRAY);
  grey.convertTo(grey, CV_32F, 1, kNoiseLevel);
  cv::log(grey, grey);
  cv::resize(grey, grey, cells, 0, 0, cv::INTER_AREA);
  return grey;
}

// Of mean 0 and length 1.
cv::Mat coarse_head(const cv::Mat& bgr) {
  cv::Mat grey = coarse_logs(bgr, {kHeadColumns, kHeadRows});
  cv::normalize(grey - cv::mean(grey), grey);
  return grey;
}

// The steps in lightness between cells beside and above the head, of length 1. It ends above the shoulders, which move
// with the head.
std::vector<float> measure_backdrop(const Picture& picture, const Box& face, const Landmarks& landmarks) {
  constexpr int kPixelsPerCell = 6;
  constexpr Box kFaceCells{3, 2.7, 2, 2.9};
  const cv::Rect all_cells(0, 0, 8, 5), head_cells(2, 2, 4, 3);

  const Box upright = kFaceCells.scaled(kPixelsPerCell);
  cv::Matx23d to_picture = similarity_transform(landmarks_of({.box = upright}), landmarks);
  // The landmarks and the box each misjudge a face's size, so the scale is halfway between theirs.
  const double zoom = std::sqrt(face.side() / upright.side() / std::hypot(to_picture(0, 0), to_picture(1, 0)));
  const Point pivot = upright.centre();
  to_picture = to_picture * cv::Matx33d(zoom, 0, (1 - zoom) * pivot.x, 0, zoom, (1 - zoom) * pivot.y, 0, 0, 1);
  cv::Mat bgr;
  cv::warpAffine(picture.bgr, bgr, to_picture * picture.scale(), all_cells.size() * kPixelsPerCell,
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  const cv::Mat_<float> cells = coarse_logs(bgr, all_cells.size());

  std::vector<float> backdrop;
  for (const cv::Point way : {cv::Point(1, 0), cv::Point(0, 1)}) {
    std::vector<float> steps;
    for (cv::Point cell; cell.y + way.y < cells.rows; ++cell.y) {
      for (cell.x = 0; cell.x + way.x < cells.cols; ++cell.x) {
        if (!head_cells.contains(cell) && !head_cells.contains(cell + way))
          steps.push_back(cells(cell + way) - cells(cell));
      }
    }
    // An even slope of light, or one long edge, looks the same wherever the head is. So the slope is taken out, and a
    // square root lets fainter detail count.
    const float slope = cv::mean(steps)[0];
    for (const float step : steps) backdrop.push_back(std::copysign(std::sqrt(std::abs(step - slope)), step - slope));
  }
  cv::normalize(backdrop, backdrop);
  return backdrop;
}

}  // namespace

double face_height(const Box& face) { return std::max(face.height, 1.25 * face.width); }

std::vector<float> measure_attire(const Picture& picture, const Box& face, const std::optional<Landmarks>& landmarks) {
  const auto in_picture = [&](const Box& area) {
    const Box box = area.scaled(face_height(face));
    return Box{face.centre().x + box.left, face.centre().y + box.top, box.width, box.height};
  };
  const cv::Mat surround = cut_out(picture, in_picture(kSurround), pixels_of(kSurround).size());

  std::vector<float> attire;
  for (const Box& area : {kSkinArea, kHairArea, kClothesArea}) {
    const auto [blue, green, red] = log_median(surround(pixels_of(area)));
    const double middle = in_picture(area).centre().y;
    const float shows = 0 < middle && middle < picture.full_size.height;
    attire.insert(attire.end(), {shows, (blue + green + red) / 3, red - green, blue - green});
  }
  const cv::Mat head = coarse_head(surround(pixels_of(kHeadArea)));
  attire.insert(attire.end(), head.begin<float>(), head.end<float>());
  if (landmarks) std::ranges::copy(measure_backdrop(picture, face, *landmarks), std::back_inserter(attire));
  return attire;
}

double head_correlation(std::span<const float> a, std::span<const float> b) {
  if (a.empty() || b.empty()) return 0;
  return std::inner_product(a.begin() + kHead, a.begin() + kBackdrop, b.begin() + kHead, 0.0F);
}

double backdrop_correlation(std::span<const float> a, std::span<const float> b) {
  if (a.size() <= kBackdrop || a.size() != b.size()) return 0;
  return std::inner_product(a.begin() + kBackdrop, a.end(), b.begin() + kBackdrop, 0.0F);
}

std::optional<Point> clothes_hue(std::span<const float> attire) {
  if (attire.empty()) return {};
  const Colour clothes = Colour(attire, kClothes).beside({attire, kSkin});
  if (clothes.in_picture == 0) return {};
  return Point{clothes.red, clothes.blue};
}

double attire_evidence(std::span<const float> a, std::span<const float> b) {
  if (a.empty() || b.empty()) return 0;
  const Colour hair_a = Colour(a, kHair).beside({a, kSkin}), hair_b = Colour(b, kHair).beside({b, kSkin});
  const double hair = hair_a.in_picture * hair_b.in_picture * closeness(hue_distance(hair_a, hair_b), 0.23);
  return clothes_evidence(a, b) + 0.54 * hair + 1.8 * (head_correlation(a, b) - 0.2);
}

}  // namespace egotrack
