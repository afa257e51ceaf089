#include "egotrack/media/take.h"

#include <ctime>

namespace egotrack {

Recording on_wearers_clock(Take take, const CameraSettings& given) {
  Recording& recording = take.recording;
  recording.given = given;
  double start_s = recording.frames.at(0).time_s, shift_s = given.clock_offset_s.value_or(0);
  if (take.in_utc) {
    const auto time = static_cast<std::time_t>(start_s);
    std::tm local{};
    localtime_r(&time, &local);
    recording.utc_offset_s = local.tm_gmtoff;
    shift_s += local.tm_gmtoff;
  }
  if (given.interval_s && recording.medium == Medium::video) recording.medium = Medium::time_lapse;
  for (int number = 0; Frame& frame : recording.frames) {
    frame.time_s = shift_s + (given.interval_s ? start_s + number++ * *given.interval_s : frame.time_s);
    frame.turn = given.turn.value_or(frame.turn);
  }
  return recording;
}

}  // namespace egotrack
