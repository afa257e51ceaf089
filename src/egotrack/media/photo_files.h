#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace egotrack {

struct PhotoFiles {
  std::string name;                // Of the folder, or of the one photo.
  std::filesystem::path folder;    // Absolute.
  std::vector<std::string> files;  // Relative to it, in the order of their names, with 9 before 10.
  int unread = 0;  // Videos, raw files and the like, without those that have a photo of the same name beside them.
};

// The photos in a folder and its sub-folders, without hidden files and thumbnails; or the one photo at `path`.
// Throws Error if there is none.
PhotoFiles find_photos(const std::filesystem::path& path);

}  // namespace egotrack
