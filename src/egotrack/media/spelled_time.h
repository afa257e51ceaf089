#pragma once

#include <optional>
#include <string_view>

namespace egotrack {

// A date and a time of day, as a program or a spreadsheet spells them. Times are seconds since 1970-01-01 00:00.
struct SpelledTime {
  // The two differ only for a date such as 10/05/2010. One is empty for 25/05/2010, which settles a file's order.
  std::optional<double> day_first_s, month_first_s;
  std::optional<double> zone_s;  // How far it is ahead of UTC.
  bool has_seconds = false;
};

// From "2010/05/10 15:28:00", "2010-05-10T15:28:00.5+0200", "5/10/2010 3:28 PM", "10.05.2010 15:28", "10-May-10 15:28"
// or "May 10, 2010 15:28:00".
std::optional<SpelledTime> parse_spelled_time(std::string_view text);

}  // namespace egotrack
