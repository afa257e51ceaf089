#pragma once

#include "egotrack/core/recording.h"
#include "egotrack/media/zone.h"

namespace egotrack {

// A recording as its files tell it, before anything that the user knows. Its frames are on the camera's own clock.
// That is UTC, or else a local time, whose offset is in `recording.utc_offset_s` if the files state it.
struct Take {
  Recording recording;
  bool in_utc = false;
  std::string time_origin;  // Where a video's files keep its time, such as "creation_time". Empty if they do not.
  std::vector<std::string> notices;  // What is wrong with the files of a video, a sentence each.
};

// The same frames on the wearer's clock, with the given zone, clock offset, interval and turn applied and noted.
// UTC with no zone given is put in the `assumed` one. All frames take the offset that held at the first.
Recording on_wearers_clock(Take take, const CameraSettings& given, const Zone& assumed = {});

// The given zone, or else `assumed`. Throws UsageError if there is no zone of that name.
Zone zone_of(const CameraSettings& given, const Zone& assumed = {});

}  // namespace egotrack
