#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "egotrack/core/failed_file.h"

namespace egotrack {

struct PhotoFiles {
  std::string name;                // Of the folder, or of the one photo.
  std::filesystem::path folder;    // Absolute.
  std::vector<std::string> files;  // Relative to it, in the order of their names, with 9 before 10.
  // These two leave out a file that has a photo of the same name beside it, as a phone's moving picture has.
  std::vector<std::string> videos;  // As `files`.
  int unread = 0;                   // Raw files and the like.
};

// The photos and videos in a folder and its sub-folders, without hidden files and thumbnails; or the one file at
// `path`. Throws Error if there is none. A sub-folder that cannot be read is added to `unreadable`, or else is an
// Error.
PhotoFiles find_photos(const std::filesystem::path& path, std::vector<FailedFile>* unreadable = nullptr);

}  // namespace egotrack
