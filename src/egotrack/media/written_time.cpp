#include "egotrack/media/written_time.h"

#include <chrono>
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
  return seconds_per_day * std::chrono::sys_days(date).time_since_epoch().count();
}

double clock_seconds(const std::smatch& match, int first_group) {
  return 3600 * number(match[first_group]) + 60 * number(match[first_group + 1]) + number(match[first_group + 2]) +
         number(match[first_group + 3]) / 1000.0;
}

}  // namespace

std::optional<double> find_date_and_time(const std::string& text) {
  static const std::regex pattern(date_pattern + "(?: at |[-_.T ]{0,2})" + clock_pattern);
  std::smatch match;
  if (!std::regex_search(text, match, pattern)) return std::nullopt;
  const std::optional<double> midnight_s = date_seconds(match);
  return midnight_s ? std::optional(*midnight_s + clock_seconds(match, 4)) : std::nullopt;
}

std::optional<double> find_final_date(const std::string& text) {
  static const std::regex pattern(date_pattern + "$");
  std::smatch match;
  return std::regex_search(text, match, pattern) ? date_seconds(match) : std::nullopt;
}

std::optional<double> parse_time_of_day(const std::string& text) {
  static const std::regex pattern(R"((?!\d{7}))" + clock_pattern + R"((?:\D.*)?)");
  std::smatch match;
  if (!std::regex_match(text, match, pattern)) return std::nullopt;
  return clock_seconds(match, 1);
}

std::optional<double> parse_zone(const std::string& text) {
  static const std::regex pattern(R"(([-+])([01]\d):([0-5]\d))");
  std::smatch match;
  if (!std::regex_match(text, match, pattern)) return std::nullopt;
  return (match[1] == "-" ? -1 : 1) * (3600 * number(match[2]) + 60 * number(match[3]));
}

}  // namespace egotrack
