#include "egotrack/people/clocks.h"

#include <algorithm>
#include <cmath>

namespace egotrack {
namespace {

bool has_date(const Recording& recording) {
  return recording.dated && recording.has_clock() && !recording.frames.empty();
}

std::optional<double> nearest_utc_offset_s(const Recording& recording, std::span<const Analysis> analyses) {
  std::optional<double> offset_s;
  double nearest_s = INFINITY;
  for (const Analysis& analysis : analyses) {
    const Recording& other = analysis.recording;
    if (!has_date(other) || !other.utc_offset_s) continue;
    const double apart_s = std::max(other.frames.front().time_s - recording.frames.back().time_s,
                                    recording.frames.front().time_s - other.frames.back().time_s);
    if (apart_s >= nearest_s) continue;
    nearest_s = apart_s;
    offset_s = other.utc_offset_s;
  }
  return offset_s;
}

}  // namespace

std::vector<CommonClock> clocks_of(std::span<const Analysis> analyses) {
  std::vector<CommonClock> clocks(analyses.size());
  for (int index = 0; index < analyses.size(); ++index) {
    const Recording& recording = analyses[index].recording;
    if (!has_date(recording)) {
      clocks[index].undated_recording = index;
    } else {
      const auto own_s = recording.utc_offset_s;
      clocks[index].utc_offset_s = own_s ? own_s : nearest_utc_offset_s(recording, analyses);
    }
  }
  return clocks;
}

Span time_of(const Timeline& timeline, int frame) {
  const auto end_s = timeline.end_s(frame);
  return end_s ? Span{to_micros(*timeline.start_s(frame)), to_micros(*end_s)} : Span{};
}

}  // namespace egotrack
