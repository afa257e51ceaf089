#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "egotrack/media/take.h"
#include "egotrack/study/study.h"

// How a file is known again under another name, in another place, or on another clock.

namespace egotrack {

// When a photo itself says that it was taken, with no offset of the user's. A file's time says nothing, as a copy may
// change it.
struct OwnTime {
  std::optional<double> local_s, utc_s;
  bool dated = true;
};

OwnTime own_time(const Recording& recording, const Frame& frame, bool in_utc = false);

// A photo on the disk or in a study.
struct PhotoFacts {
  std::string path;  // Absolute.
  FileStamp stamp;
  OwnTime time;

  std::string_view folder() const { return std::string_view(path).substr(0, path.rfind('/') + 1); }
  std::string_view name() const { return std::string_view(path).substr(folder().size()); }
};

PhotoFacts photo_facts(const Footage& footage, int frame);

// Nothing unless both tell when. Two files of one name and size may also differ by a time zone.
std::optional<bool> same_moment(const PhotoFacts& a, const PhotoFacts& b);

// Finds, among many photos, those of one size that share a name, a moment or a file's time with another.
class PhotoIndex {
 public:
  void add(const PhotoFacts& photo, int number);
  // The first few by each likeness, as a bound on the work for photos that are all alike.
  std::vector<int> alike(const PhotoFacts& photo) const;

 private:
  std::unordered_map<std::size_t, std::vector<int>> by_key_;
};

// A hash of the start, the middle and the end of a file's first `bytes`. Nothing if it has fewer or cannot be read.
std::optional<std::size_t> content_mark(const std::filesystem::path& file, std::int64_t bytes);

}  // namespace egotrack
