#include "egotrack/media/pictures.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/media/photo_format.h"

namespace egotrack {

cv::Mat cut_out(const Picture& picture, const Box& box, cv::Size size, Outside outside) {
  const Box source = box.scaled(picture.scale());
  // Sampling under two pixels apart misses none. A greater reduction is sampled finely and then averaged.
  const double stride = std::max(source.width / size.width, source.height / size.height);
  const int fineness = static_cast<int>(std::clamp(std::round(stride), 1.0, 8.0));
  const cv::Size fine = size * fineness;

  const double step_x = source.width / fine.width, step_y = source.height / fine.height;
  const cv::Matx23d source_from_cut(step_x, 0, source.left + (step_x - 1) / 2,  // OpenCV counts from pixel centres.
                                    0, step_y, source.top + (step_y - 1) / 2);
  cv::Mat cut;
  cv::warpAffine(picture.bgr, cut, source_from_cut, fine, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 outside == Outside::black ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE);
  if (fineness > 1) cv::resize(cut, cut, size, 0, 0, cv::INTER_AREA);
  return cut;
}

Picture turned_picture(const Picture& picture, int turn) {
  constexpr int kExifOrientations[] = {1, 6, 3, 8};
  return made_upright(picture, kExifOrientations[turn / 90]);
}

std::string encode_jpeg(const cv::Mat& bgr, int quality) {
  std::vector<uchar> bytes;
  cv::imencode(".jpg", bgr, bytes, {cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_OPTIMIZE, 1});
  return {bytes.begin(), bytes.end()};
}

}  // namespace egotrack
