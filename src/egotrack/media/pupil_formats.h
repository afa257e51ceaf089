#pragma once

// The files of Pupil Labs' eye trackers. Each parser throws Error, naming the file, the cause and the way out.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "egotrack/core/text_table.h"

namespace egotrack::pupil {

// On the eye tracker's clock. A double cannot hold every nanosecond since 1970.
using Nanoseconds = std::int64_t;
inline constexpr double kNanosecondsPerS = 1e9;

struct GazeSample {
  Nanoseconds time = 0;
  float x = 0, y = 0;  // From the picture's top left.
  bool valid = false;  // The glasses were worn, the eyes were open and the tracker was confident.

  bool operator==(const GazeSample&) const = default;
};

// In the file's order.
struct GazeSamples {
  std::vector<GazeSample> samples;
  bool in_pixels = false;  // Otherwise in shares of the picture's width and height.
};

// Pupil Player's own default.
inline constexpr double kLeastConfidence = 0.6;

// When a recording began, in UTC and on the eye tracker's clock.
struct RecordingStart {
  double utc_s = 0;
  Nanoseconds time = 0;
};

// Core's info.player.json, or the info.json of Neon and Invisible.
RecordingStart parse_info(std::string_view bytes, const std::filesystem::path& file);

// Core's world_timestamps.npy: NumPy's file of one row of seconds.
std::vector<Nanoseconds> parse_npy_times(std::string_view bytes, const std::filesystem::path& file);
// A .time file of Neon or Invisible.
std::vector<Nanoseconds> parse_raw_times(std::string_view bytes, const std::filesystem::path& file);
// world_timestamps.csv, from Pupil Cloud or Pupil Player.
std::vector<Nanoseconds> parse_time_table(std::string_view bytes, const std::filesystem::path& file);

// Pupil Cloud's gaze.csv, or a Player's gaze_positions.csv. The table has at least kGazeColumns.
inline constexpr int kGazeColumns = 3;
GazeSamples parse_gaze_table(const TextTable& table, const std::filesystem::path& file);
// A gaze .raw file of Neon or Invisible, with its times and its file of whether they were worn, which may be empty.
GazeSamples parse_raw_gaze(std::string_view bytes, const std::vector<Nanoseconds>& times, std::string_view worn,
                           const std::filesystem::path& file);
// Adds the whole records at the front of some bytes of Core's gaze.pldata, and returns how many bytes they took.
std::size_t parse_gaze_records(std::string_view bytes, GazeSamples& gaze, const std::filesystem::path& file);

// Nothing for a time that is not finite, or is centuries away.
std::optional<Nanoseconds> from_seconds(double time_s);

}  // namespace egotrack::pupil
