#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "egotrack/exchange/intervals.h"
#include "egotrack/exchange/played_parts.h"
#include "egotrack/people/clocks.h"
#include "egotrack/study/study.h"

// Where in a study's time a lab's intervals lie.
namespace egotrack {

// All of a study's frames on one line of microseconds: the wearer's clock, and before that a stretch for each recording
// with no date.
struct StudyTime {
  StudyTime(const Study& study, std::span<const Analysis> analyses);

  Span of(int recording, int frame) const;

  std::span<const Analysis> analyses;
  std::vector<Timeline> timelines;
  std::vector<CommonClock> clocks;
  std::vector<std::vector<PlayedPart>> parts;  // By recording.
};

struct PlacedIntervals {
  std::map<const Interval*, Spans> spans;
  Spans recorded;  // Of the footage and the dates that the file is about, less what was withdrawn.
  TimeReading reading = TimeReading::elapsed;
};

// Reads the times in the way that puts the most intervals on footage. Throws Error, naming the file, if two ways do
// equally well, if none puts any there, or if it is unclear which recording is meant.
PlacedIntervals place_intervals(const IntervalFile& file, const std::filesystem::path& name, const StudyTime& time,
                                std::optional<bool> on_clock);

}  // namespace egotrack
