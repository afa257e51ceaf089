#pragma once

#include <optional>
#include <span>
#include <string>

#include "egotrack/core/recording.h"
#include "egotrack/media/exif.h"

namespace egotrack {

// All that hints at when one photo was taken. Times are seconds since 1970-01-01 00:00, in no particular zone.
struct TimeClues {
  std::string file;
  Exif exif;
  std::optional<double> name_s;         // A date and time in the path.
  std::optional<double> time_of_day_s;  // Since midnight, from a name without a date.
  std::optional<double> modified_s;
};

// Gives every photo a time on one clock, and puts them in order. `photos` come in the order of their names.
// The result has no name or folder.
Recording arrange_in_time(std::span<const TimeClues> photos);

}  // namespace egotrack
