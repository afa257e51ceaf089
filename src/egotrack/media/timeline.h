#pragma once

#include <optional>
#include <span>
#include <string>

#include "egotrack/media/exif.h"
#include "egotrack/media/take.h"

namespace egotrack {

// All that hints at when one photo was taken. Times are seconds since 1970-01-01 00:00, in no particular zone.
struct TimeClues {
  std::string file;
  Exif exif;
  std::optional<double> log_s;   // From the camera's log, which is believed before all else,
  std::string log;               // and that file's name.
  std::optional<double> name_s;  // A date and time in the path.
  bool name_in_utc = false;
  std::optional<double> time_of_day_s;  // Since midnight, from a name without a date.
  std::optional<double> modified_s;
};

// After a pause of this length, a clock can take another zone and reorder nothing.
inline constexpr double kLongPauseS = 3 * 3600;

// Whether photos that have only the time of their last change go by it.
enum class Doubtful { believed, ignored };

// Gives every photo a time on one clock. `photos` come in the order of their names, and the frames stay in it. `zone`
// is the wearer's, by which names in UTC meet local times. The recording has no name or folder.
Take time_photos(std::span<const TimeClues> photos, const Zone& zone, Doubtful doubtful);

// Whether the timed frames are paced like a camera's: most of the gaps are a second or more.
bool is_paced(std::span<const Frame> frames);

}  // namespace egotrack
