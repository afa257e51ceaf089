#include "egotrack/media/photo_format.h"

#include <format>
#include <fstream>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

int divided(int length, int factor) { return (length + factor - 1) / factor; }  // Rounds up, as libjpeg does.

}  // namespace

const PhotoFormat& format_of(std::string_view head) {
  for (const PhotoFormat* format : {&jpeg_format, &heif_format})
    if (format->recognises(head)) return *format;
  return other_formats;
}

std::string read_head(const std::filesystem::path& file, std::size_t count) {
  std::string bytes(count, '\0');
  std::ifstream stream(file, std::ios::binary);
  bytes.resize(stream.read(bytes.data(), bytes.size()).gcount());
  return bytes;
}

void check_pixel_count(double width, double height) {
  if (width * height > kMaxPhotoPixels)
    throw Error(std::format("{:.0f}x{:.0f} pixels is over the limit of {:.0f} million; use a smaller copy", width,
                            height, kMaxPhotoPixels / 1e6));
}

int reduction(cv::Size size, int long_side) {
  int factor = 8;
  while (factor > 1 && divided(std::max(size.width, size.height), factor) < long_side) factor /= 2;
  return factor;
}

cv::Mat reduced(const cv::Mat& pixels, int long_side) {
  const int factor = reduction(pixels.size(), long_side);
  cv::Mat result;
  cv::resize(pixels, result, {divided(pixels.cols, factor), divided(pixels.rows, factor)}, 0, 0, cv::INTER_AREA);
  return result;
}

Picture made_upright(const Picture& stored, int orientation) {
  // Orientations 5 to 8 are 1 to 4 with rows and columns exchanged.
  Picture picture = stored;
  if (orientation >= 5) picture = {stored.bgr.t(), {stored.full_size.height, stored.full_size.width}};
  constexpr int flip_codes[] = {/*left to right*/ 1, /*both*/ -1, /*top to bottom*/ 0};
  if (const int flip = (orientation - 1) % 4; flip > 0) {
    cv::Mat flipped;
    cv::flip(picture.bgr, flipped, flip_codes[flip - 1]);
    picture.bgr = flipped;
  }
  return picture;
}

}  // namespace egotrack
