#include "egotrack/motion/resample.h"

#include <opencv2/imgproc.hpp>

namespace egotrack {

cv::Mat resampled(const cv::Mat& picture, cv::Point origin, Point step, cv::Size size) {
  // Only what lies in the picture is resized, and the rest is added at the smaller size.
  const cv::Point first(cvCeil(-origin.x / step.x), cvCeil(-origin.y / step.y));
  const cv::Point end(cvFloor((picture.cols - origin.x) / step.x), cvFloor((picture.rows - origin.y) / step.y));
  const cv::Rect covered = cv::Rect(first, cv::Size(end - first)) & cv::Rect({}, size);
  const cv::Rect source = cv::Rect(origin.x + cvRound(covered.x * step.x), origin.y + cvRound(covered.y * step.y),
                                   cvCeil(covered.width * step.x), cvCeil(covered.height * step.y)) &
                          cv::Rect({}, picture.size());
  if (source.width < step.x || source.height < step.y) return cv::Mat::zeros(size, picture.type());

  cv::Mat part, result;
  cv::resize(picture(source), part, {}, 1 / step.x, 1 / step.y);
  part = part(cv::Rect({}, covered.size()) & cv::Rect({}, part.size()));
  cv::copyMakeBorder(part, result, covered.y, size.height - covered.y - part.rows, covered.x,
                     size.width - covered.x - part.cols, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  return result;
}

}  // namespace egotrack
