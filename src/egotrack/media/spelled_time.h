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
// The same spellings without a date, such as "15:28" or "3.28 pm", as on 1970-01-01.
std::optional<SpelledTime> parse_spelled_time_of_day(std::string_view text);

// A date, a time of day or both, as a person types them into a command.
struct TypedTime {
  std::optional<double> date_s;  // Its midnight.
  double time_s = 0;             // Since midnight.
  double length_s = 0;           // Of the day, minute or second that it names.
};

// From "2025-03-03 12:30", "2025/3/3", "9:05:10" or "1.30 pm". Nothing with a zone, or for a date whose year is not
// first, since one date alone cannot settle the order.
std::optional<TypedTime> parse_typed_time(std::string_view text);

}  // namespace egotrack
