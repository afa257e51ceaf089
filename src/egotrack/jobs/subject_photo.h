#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// A photo by which the user points somebody out.
class SubjectPhoto {
 public:
  // Errors name the option that gave the file.
  SubjectPhoto(std::string_view option, const std::filesystem::path& file, int long_side);

  // With a border, as someone who fills their photo needs room round them to be detected.
  const Picture& picture() const { return picture_; }

  // The largest, if there is any. Throws Error if another is nearly as large.
  std::optional<Detection> subject_among(std::vector<Detection> found) const;

 private:
  std::string named_;
  Picture picture_;
};

}  // namespace egotrack
