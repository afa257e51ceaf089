#pragma once

#include <filesystem>
#include <map>
#include <string>

// The files that a camera keeps beside its pictures: logs, sensors and times.

namespace egotrack {

inline constexpr int kLargestSideFileMb = 200;  // A day of raw gaze is 140.
inline constexpr int kLargestSideJsonMb = 1;    // Parsed, JSON takes many times its size.

// A folder's entries by their names in lower case, without the hidden ones. Empty if it cannot be read.
std::map<std::string, std::string> names_in_any_case(const std::filesystem::path& folder);

// Throws Error if the file cannot be read or has over `most_mb` megabytes.
std::string read_side_file(const std::filesystem::path& file, int most_mb = kLargestSideFileMb);

}  // namespace egotrack
