#include "egotrack/jobs/subject_photo.h"

#include <algorithm>
#include <format>
#include <opencv2/core.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/media/photo_source.h"

namespace egotrack {

SubjectPhoto::SubjectPhoto(std::string_view option, const std::filesystem::path& file, int long_side)
    : named_(std::format("{} {}", option, file.string())) {
  try {
    const cv::Mat photo = read_photo(file, long_side).bgr;
    const int room = std::max(photo.cols, photo.rows) / 4;
    cv::copyMakeBorder(photo, picture_.bgr, room, room, room, room, cv::BORDER_CONSTANT);
    picture_.full_size = picture_.bgr.size();
  } catch (const Error& error) {
    throw Error(std::format("{}: {}", named_, error.what()));
  }
}

std::optional<Detection> SubjectPhoto::subject_among(std::vector<Detection> found) const {
  constexpr double kMostRivalArea = 0.5;
  std::ranges::sort(found, std::greater{}, [](const Detection& one) { return one.box.area(); });
  if (found.size() > 1 && found[1].box.area() > kMostRivalArea * found[0].box.area())
    throw Error(std::format("{}: it shows several people. Crop it to the one who is meant.", named_));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace egotrack
