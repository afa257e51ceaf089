#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace egotrack {

enum class TimeSource {
  exif,
  name,
  file,
  neighbours,  // The photo has no time that can be believed, and lies between the photos that its name sorts among.
  none,        // No photo of the recording has one. All times are 0, and every duration is unknown.
  video,       // The start that a video file states, and the frame's timestamp.
  elapsed,     // The timestamp alone: the video does not tell when it began.
  log,         // The camera's log, or its file of timestamps.
  interval,    // The interval that the user gave, counted from the first photo.
};

struct Frame {
  std::string file;   // Relative to the recording's folder.
  double time_s = 0;  // On the camera's clock: since 1970-01-01 00:00, or since midnight if the recording has no date.
  TimeSource time_source = TimeSource::file;
  int turn = 0;  // Degrees clockwise that make it upright, after any turn that its own file states: 0, 90, 180 or 270.

  bool operator==(const Frame&) const = default;
};

enum class Medium {
  photos,
  video,
  time_lapse,  // A video file whose frames lie as far apart as photos, and are tracked as such.
};

// What the user knows of a camera, and its files may not tell.
struct CameraSettings {
  std::string zone;                      // Of the wearer's clock, as "Europe/Madrid" or "+02:00". Empty if not given.
  std::optional<double> clock_offset_s;  // Added to the camera's clock.
  std::optional<double> interval_s;      // The real time from frame to frame. It makes a video a time-lapse.
  std::optional<int> turn;               // As a frame's.

  bool operator==(const CameraSettings&) const = default;
};

// One photo-stream or video. Frames are in time order and are numbered from 0. A damaged photo keeps its number.
struct Recording {
  std::string name;
  std::filesystem::path folder;
  bool dated = true;  // False when the photos tell only the time of day.
  std::vector<Frame> frames;
  Medium medium = Medium::photos;
  bool truncated = false;  // A video that breaks off. Its frames are those before the break.
  std::string camera;      // Its make, if that was recognised.
  CameraSettings given;
  std::optional<double> utc_offset_s;  // How far the frames' clock is ahead of UTC, if that is known.

  // False when only the order of the frames is known.
  bool timed() const { return frames.empty() || frames.front().time_source != TimeSource::none; }
  // Whether the frames' times tell the time of day.
  bool has_clock() const { return timed() && (frames.empty() || frames.front().time_source != TimeSource::elapsed); }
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
