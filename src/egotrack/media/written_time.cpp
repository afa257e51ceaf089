#include "egotrack/media/written_time.h"

#include <chrono>
#include <format>
#include <regex>

namespace egotrack {
namespace {

// Three groups: year, month and day.
const std::string date_pattern = R"((?:^|\D)(19[89]\d|20\d\d)[-_.:/]?(\d\d)[-_.:/]?(\d\d))";
// Four groups: hours, minutes, seconds and optional milliseconds.
const std::string clock_pattern = R"(([01]\d|2[0-3])[-_.:h]?([0-5]\d)[-_.:m]?([0-5]\d)(?:[-_.]?(\d{3}))?)";

int number(const std::ssub_match& digits) { return digits.matched ? std::stoi(digits) : 0; }

std::optional<double> date_seconds(const std::smatch& match) {
  const auto date = std::chrono::year(number(match[1])) / number(match[2]) / number(match[3]);
  if (!date.ok()) return std::nullopt;
  return kSecondsPerDay * std::chrono::sys_days(date).time_since_epoch().count();
}

double clock_seconds(const std::smatch& match, int first_group) {
  return 3600 * number(match[first_group]) + 60 * number(match[first_group + 1]) + number(match[first_group + 2]) +
         number(match[first_group + 3]) / 1000.0;
}

// "1.05.00 PM" becomes "13.05.00". The space may be a narrow one, of three bytes.
std::string with_24_hours(const std::string& text) {
  static const std::regex pattern(R"((^|\D)(1[0-2]|0?[1-9])([-_.:]\d\d[-_.:]\d\d)\W{0,3}([ap])m(?![a-z]))",
                                  std::regex::icase);
  std::smatch match;
  if (text.find_first_of("mM") == text.npos || !std::regex_search(text, match, pattern)) return text;
  const int hour = number(match[2]) % 12 + (match[4] == "P" || match[4] == "p" ? 12 : 0);
  return std::format("{}{}{:02}{}", match.prefix().str(), match.str(1), hour, match.str(3));
}

}  // namespace

std::optional<double> find_date_and_time(const std::string& text) {
  static const std::regex pattern(date_pattern + "(?: at |[-_.T ]{0,2})" + clock_pattern);
  const std::string in_full = with_24_hours(text);
  std::smatch match;
  if (!std::regex_search(in_full, match, pattern)) return std::nullopt;
  const std::optional<double> midnight_s = date_seconds(match);
  return midnight_s ? std::optional(*midnight_s + clock_seconds(match, 4)) : std::nullopt;
}

std::optional<double> find_final_date(const std::string& text) {
  static const std::regex pattern(date_pattern + "$");
  std::smatch match;
  return std::regex_search(text, match, pattern) ? date_seconds(match) : std::nullopt;
}

std::optional<double> parse_time_of_day(const std::string& text) {
  // Neither a longer number nor a date: 2024-06-01 is not 20:24:06.
  static const std::regex pattern(R"((?!\d{7}|\d{4}[-_.]\d\d[-_.]\d\d(?!\d)))" + clock_pattern + R"((?:\D.*)?)");
  const std::string in_full = with_24_hours(text);
  std::smatch match;
  if (!std::regex_match(in_full, match, pattern)) return std::nullopt;
  return clock_seconds(match, 1);
}

std::optional<double> parse_unix_time(const std::string& text) {
  // From 2004 to 2033. Later ones could be a year, a month, a day and an hour.
  static const std::regex pattern(
      R"((?:(?:img|image|frame|photo|pic)[-_]?)?(1[1-9]\d{8})(?:[._]?(\d{3}|\d{6}|\d{9})|\.(\d+))?(?: .*)?)",
      std::regex::icase);
  std::smatch match;
  if (!std::regex_match(text, match, pattern)) return std::nullopt;
  return number(match[1]) + std::strtod(("0." + match.str(2) + match.str(3)).c_str(), nullptr);
}

std::optional<double> parse_zone(const std::string& text) {
  constexpr std::size_t kLongestZone = 16;
  static const std::regex pattern(R"(z|utc|gmt|(?:utc|gmt)? ?(?:(-|−)|\+) ?(0?\d|1[0-4])(?::?([0-5]\d))?)",
                                  std::regex::icase);
  std::smatch match;
  if (text.size() > kLongestZone || !std::regex_match(text, match, pattern)) return std::nullopt;
  return (match[1].matched ? -1 : 1) * (3600 * number(match[2]) + 60 * number(match[3]));
}

}  // namespace egotrack
