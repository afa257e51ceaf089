#pragma once

#include <filesystem>
#include <optional>

#include "egotrack/core/recording.h"

namespace egotrack {

// What the user knows of a video's time, and the file may not.
struct VideoClock {
  std::optional<double> zone_s;      // How far the wearer's clock was ahead of UTC. By default, as this computer's.
  std::optional<double> interval_s;  // The real time from frame to frame, which makes the video a time-lapse.
};

// Whether `path` is named as a video is, and is no folder. Its content is checked when it is opened.
bool is_video(const std::filesystem::path& path);

// The frames that a player would show, timed on the wearer's local clock as photos are. It reads the file's packets,
// and decodes them only if they lack timestamps. The recording is named after the file's stem, and its `folder` is
// absolute. A file that breaks off is `truncated`. Throws Error, naming the file, if no frame can be read.
Recording scan_video(const std::filesystem::path& file, const VideoClock& clock = {});

// This computer's offset from UTC, if scan_video() has to assume it: the file tells its start in UTC alone.
std::optional<double> assumed_zone_s(const std::filesystem::path& file);

// The file of a recording that is a video or a time-lapse.
inline std::filesystem::path video_file(const Recording& recording) {
  return recording.folder / recording.frames.at(0).file;
}

}  // namespace egotrack
