#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "egotrack/core/recording.h"
#include "egotrack/media/picture_shape.h"
#include "egotrack/media/take.h"

namespace egotrack {

// Whether `path` is named as a video is, and is no folder. Its content is checked when it is opened.
bool is_video(const std::filesystem::path& path);

// When a video began, on its camera's own clock.
struct VideoStart {
  double time_s = 0;
  std::string origin;  // As a take's.
  bool in_utc = false;
  std::optional<double> utc_offset_s;  // Of a local time.
  TimeSource source = TimeSource::video;
};

// What a video tells without its packets being read.
struct VideoHeader {
  PictureShape shape;
  std::optional<VideoStart> start;
  double length_s = 0;
  bool cut_short = false;  // An MP4's index lists more than the file holds.

  // Whether one recording can go on from this file into the other.
  bool leads_into(const VideoHeader& next) const {
    return !cut_short && shape.width == next.shape.width && shape.height == next.shape.height;
  }
};

// Nothing if the file cannot be opened as a video.
std::optional<VideoHeader> read_video_header(const std::filesystem::path& file);

inline PictureShape video_shape(const std::filesystem::path& file) {
  return read_video_header(file).value_or(VideoHeader{}).shape;
}

// The frames that a player would show of one file, whatever lies beside it. It reads the file's packets, and decodes
// them only if they lack timestamps. The recording is named after the file's stem, and its `folder` is absolute. A file
// that breaks off is `truncated`. Throws Error, naming the file, if no frame can be read.
Take read_video(const std::filesystem::path& file);

// The same, timed on the wearer's clock.
inline Recording scan_video(const std::filesystem::path& file, const CameraSettings& given = {}) {
  return on_wearers_clock(read_video(file), given);
}

// When a player shows each frame, from 0, and then when the last one ends. Throws as read_video() does.
std::vector<double> played_times_s(const std::filesystem::path& file);

// Moves all frames, so that the first is at `start`.
void set_start(Take& take, const VideoStart& start);

// Adds a later file of the same folder. Its frames must be on the same clock.
void append_part(Take& whole, const Take& part);

}  // namespace egotrack
