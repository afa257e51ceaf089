#pragma once

#include <optional>
#include <string>

namespace egotrack {

inline constexpr double kSecondsPerDay = 86400;

// Seconds since 1970-01-01 00:00, from text that holds year, month, day, hour, minute and second in that order:
// "IMG_20190704_183012", "2019:07:04 18:30:12".
std::optional<double> find_date_and_time(const std::string& text);

// The same for the start of a day, from text that ends with a date: "card/2019/07/04", "walk_2019-07-04".
std::optional<double> find_final_date(const std::string& text);

// Seconds since midnight, from text that starts with a time: "183012", "18-30-12", "183012_001".
std::optional<double> parse_time_of_day(const std::string& text);

// Seconds since 1970-01-01 00:00 UTC, from a name that counts them or their thousandths: "1717243200",
// "img_1717243200250".
std::optional<double> parse_unix_time(const std::string& text);

// Seconds ahead of UTC, from "+05:30", "-0530", "UTC+2" or "Z".
std::optional<double> parse_zone(const std::string& text);

}  // namespace egotrack
