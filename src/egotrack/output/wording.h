#pragma once

#include <string>
#include <string_view>

#include "egotrack/core/recording.h"
#include "egotrack/people/timeline.h"

namespace egotrack {

// File names are any bytes. Those that are not UTF-8 become U+FFFD.
std::string valid_utf8(std::string_view text);

enum class Precision { minute, second, millisecond };

// Of a time on a recording's clock.
std::string iso_date(double time_s);                          // 2025-03-03
std::string time_of_day(double time_s, Precision precision);  // 09:05, 09:05:31 or 09:05:31.500
std::string iso_moment(double time_s, Precision precision);   // 2025-03-03T09:05:31

std::string spoken_duration(Seconds length_s);  // 45 s, 38 min, 2 h 7 min or unknown
std::string spoken_duration(const Tally& tally);

std::string counted(int count, std::string_view one, std::string_view many);  // 1 person, 1,200 people
std::string counted(int count, std::string_view one);                         // Adds the s.

std::string_view name_of(TimeSource source);
std::string_view name_of(Medium medium);

}  // namespace egotrack
