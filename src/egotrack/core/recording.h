#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace egotrack {

enum class TimeSource { exif, name, file };

struct Frame {
  std::string file;   // Relative to the recording's folder.
  double time_s = 0;  // On the camera's clock: since 1970-01-01 00:00, or since midnight if the recording has no date.
  TimeSource time_source = TimeSource::file;
};

// One photo-stream. Frames are in time order and are numbered from 0. A damaged photo keeps its number.
struct Recording {
  std::string name;
  std::filesystem::path folder;
  bool dated = true;  // False when the photos tell only the time of day.
  std::vector<Frame> frames;
};

// The frames from `begin` up to, but not including, `end`.
struct FrameRange {
  int begin = 0, end = 0;

  int size() const { return end - begin; }
  bool contains(int frame) const { return begin <= frame && frame < end; }
  bool operator==(const FrameRange&) const = default;
};

// A stretch of a recording in one setting. A recording's events cover each of its frames once.
using Event = FrameRange;

}  // namespace egotrack
