#include "egotrack/media/take.h"

#include <cmath>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/media/timeline.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

void shift_times(Recording& recording, double by_s) {
  for (Frame& frame : recording.frames) frame.time_s += by_s;
}

// Photos that tell the camera's pace keep their times, so that one --interval can serve a card that has both kinds.
void set_pace(Recording& recording, double interval_s) {
  if (recording.medium != Medium::photos) {
    recording.medium = Medium::time_lapse;
  } else if (is_paced(recording.frames)) {
    return;
  } else {
    const TimeSource source = recording.timed() ? TimeSource::interval : TimeSource::elapsed;
    for (Frame& frame : recording.frames) frame.time_source = source;
  }
  const double start_s = recording.frames.front().time_s;
  for (int number = 0; Frame& frame : recording.frames) frame.time_s = start_s + number++ * interval_s;
}

void correct_clock(Recording& recording, double offset_s) {
  shift_times(recording, offset_s);
  if (recording.dated || offset_s == 0) return;
  shift_times(recording, -kSecondsPerDay * std::floor(recording.frames.front().time_s / kSecondsPerDay));
}

void put_in_zone(Recording& recording, const Zone& zone) {
  const double start_s = recording.frames.front().time_s;
  const std::optional<double> stated_s = recording.utc_offset_s;
  recording.utc_offset_s = stated_s ? zone.offset_s(start_s - *stated_s) : zone.offset_at_local_s(start_s);
  if (stated_s) shift_times(recording, *recording.utc_offset_s - *stated_s);
}

}  // namespace

Recording on_wearers_clock(Take take, const CameraSettings& given, const Zone& assumed) {
  Recording& recording = take.recording;
  recording.given = given;
  if (given.turn) {
    for (Frame& frame : recording.frames) frame.turn = *given.turn;
  }
  if (given.interval_s && (recording.timed() || recording.medium == Medium::photos))
    set_pace(recording, *given.interval_s);
  if (recording.has_clock()) correct_clock(recording, given.clock_offset_s.value_or(0));
  if (take.in_utc) recording.utc_offset_s = 0;
  if (recording.dated && (take.in_utc || !given.zone.empty())) put_in_zone(recording, zone_of(given, assumed));
  return std::move(recording);
}

Zone zone_of(const CameraSettings& given, const Zone& assumed) {
  if (given.zone.empty()) return assumed;
  if (std::optional<Zone> zone = Zone::named(given.zone)) return *std::move(zone);
  throw UsageError(
      std::format("--zone needs a place such as Europe/Madrid, or an offset such as +02:00. Got '{}'.", given.zone));
}

}  // namespace egotrack
