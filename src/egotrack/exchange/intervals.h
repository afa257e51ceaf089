#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "egotrack/core/spans.h"

// A lab's own coding of who was there when, as its file has it.
namespace egotrack {

// The ways to read a time. "09:05:00" allows the first two and "03/04/2025 09:05" the last two, and only the footage
// can tell which is meant.
enum class TimeReading { elapsed, time_of_day, day_first, month_first };
inline constexpr std::array kTimeReadings{TimeReading::elapsed, TimeReading::time_of_day, TimeReading::day_first,
                                          TimeReading::month_first};

struct Interval {
  std::string tier, value;                                         // Or behaviour and label.
  std::string person;                                              // From a table's column of persons.
  std::string recording;                                           // From a table's column of recordings or files.
  std::array<std::optional<Span>, kTimeReadings.size()> readings;  // In microseconds.
  std::optional<double> zone_s;                                    // How far a date and time is ahead of UTC.

  const std::optional<Span>& read_as(TimeReading reading) const { return readings[static_cast<int>(reading)]; }
};

struct IntervalFile {
  struct TierFacts {
    std::string participant;
    bool dependent = false;
  };

  std::vector<Interval> intervals;  // At least one reading fits them all.
  std::map<std::string, TierFacts> tiers;
  bool has_person_column = false;
  std::vector<std::string> recordings;  // What the file calls its footage, the surest name first.
  int unaligned = 0;                    // Annotations that were left out, since nothing gives them a time.
};

inline constexpr int kMostIntervals = 500'000;
inline constexpr const char* kRecordingProperty = "egotrack.recording";  // In the header of the ELAN files we write.

// Whether the file is ELAN's, or a table of intervals, as opposed to one of boxes or events.
bool is_interval_file(const std::filesystem::path& file);
IntervalFile read_intervals(const std::filesystem::path& file);

// These throw Error, which calls the text `name`.
IntervalFile parse_eaf(std::string_view text, const std::filesystem::path& name);
// A table with a header, ELAN's tab-delimited text, or rows of start, end and label.
IntervalFile parse_interval_table(std::string_view text, const std::filesystem::path& name);

}  // namespace egotrack
