#pragma once

#include <string>
#include <vector>

#include "egotrack/core/recording.h"

namespace egotrack {

// The frames of a recording that lie in one file: a GoPro's chapter, a whole video or a photo.
struct FilePart {
  std::string file;  // Relative to the recording's folder.
  FrameRange frames;
};

inline std::vector<FilePart> parts_of(const Recording& recording) {
  std::vector<FilePart> parts;
  for (int number = 0; const Frame& frame : recording.frames) {
    if (parts.empty() || recording.medium == Medium::photos || frame.file != parts.back().file)
      parts.push_back({frame.file, {number, number}});
    parts.back().frames.end = ++number;
  }
  return parts;
}

// A video file as a player shows it. Its times differ from the wearer's clock in a time-lapse, and with an eye tracker.
struct PlayedFile : FilePart {
  std::vector<double> times_s;  // When each of its frames appears, from 0, and then when the last one ends.
};

}  // namespace egotrack
