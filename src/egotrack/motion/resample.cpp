#include "egotrack/motion/resample.h"

#include <opencv2/imgproc.hpp>

namespace egotrack {

cv::Mat resampled(const cv::Mat& picture, cv::Point origin, Point step, cv::Size size) {
  const cv::Rect wanted(origin, cv::Size(cvCeil(size.width * step.x) + 1, cvCeil(size.height * step.y) + 1));
  const cv::Rect inside = wanted & cv::Rect({}, picture.size());
  if (inside.empty()) return cv::Mat::zeros(size, picture.type());

  cv::Mat part = picture(inside), result;
  if (inside != wanted) {
    const cv::Point before = inside.tl() - wanted.tl(), after = wanted.br() - inside.br();
    cv::copyMakeBorder(picture(inside), part, before.y, after.y, before.x, after.x, cv::BORDER_REPLICATE);
  }
  cv::resize(part, result, {}, 1 / step.x, 1 / step.y);
  return result(cv::Rect({}, size));
}

}  // namespace egotrack
