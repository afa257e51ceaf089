#include "egotrack/media/spelled_time.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <regex>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

// 0 if it is neither a number nor an English month.
int number_or_month(const std::string& word) {
  constexpr std::array kMonths{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto month = std::ranges::find_if(kMonths, [&](const char* name) { return word.starts_with(name); });
  return month != kMonths.end() ? month - kMonths.begin() + 1 : std::strtol(word.c_str(), nullptr, 10);
}

std::optional<double> moment_s(int year, int month, int day, double time_of_day_s) {
  const auto date = std::chrono::year(year < 100 ? 2000 + year : year) / month / day;
  if (month > 12 || day > 31 || !date.ok()) return std::nullopt;
  return kSecondsPerDay * std::chrono::sys_days(date).time_since_epoch().count() + time_of_day_s;
}

}  // namespace

std::optional<SpelledTime> parse_spelled_time(std::string_view text) {
  constexpr std::size_t kLongestText = 80;  // std::regex recurses once a character.
  static const std::regex pattern(R"((?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?)"
                                  R"((\d{1,4}|[a-z]{3,9})([-./: ]) ?(\d\d?|[a-z]{3,9})[-./:, ] ?(\d{1,4})[t,_ ]+)"
                                  R"(([01]?\d|2[0-3])[:.h]([0-5]\d)(?:[:.]([0-5]\d(?:[.,]\d+)?))?)"
                                  R"((?:\W{0,3}([ap])\.?m\.?)? ?(.*))");
  const std::string plain = lower_case(std::string(text.substr(0, kLongestText)));
  std::smatch match;
  if (!std::regex_match(plain, match, pattern)) return std::nullopt;

  std::string seconds = match[7];
  std::ranges::replace(seconds, ',', '.');
  const int hour = match[8].matched ? std::stoi(match[5]) % 12 + (match[8] == "p" ? 12 : 0) : std::stoi(match[5]);
  const double time_s = 3600 * hour + 60 * std::stoi(match[6]) + std::strtod(seconds.c_str(), nullptr);
  const int first = number_or_month(match[1]), second = number_or_month(match[3]), third = std::stoi(match[4]);
  const auto is_word = [&](int group) { return match.str(group).front() >= 'a'; };

  SpelledTime time{moment_s(third, second, first, time_s), moment_s(third, first, second, time_s), parse_zone(match[9]),
                   match[7].matched};
  if (first > 31) {
    time.day_first_s = time.month_first_s = moment_s(first, second, third, time_s);
  } else if (is_word(1)) {
    time.day_first_s = time.month_first_s;
  } else if (is_word(3) || match[2] == ".") {  // Where dots are the custom, the day comes first.
    time.month_first_s = time.day_first_s;
  }
  const bool whole = (time.day_first_s || time.month_first_s) && (time.zone_s || match[9].length() == 0);
  return whole ? std::optional(time) : std::nullopt;
}

std::optional<SpelledTime> parse_spelled_time_of_day(std::string_view text) {
  return parse_spelled_time("1970-01-01 " + std::string(text));
}

std::optional<TypedTime> parse_typed_time(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  const bool dated = text.find_first_not_of("0123456789") == 4;
  std::optional<SpelledTime> spelled = dated ? parse_spelled_time(text) : parse_spelled_time_of_day(text);
  const bool whole_day = dated && !spelled;
  if (whole_day) spelled = parse_spelled_time(std::string(text) + " 0:00");
  if (!spelled || !spelled->day_first_s || spelled->zone_s) return std::nullopt;

  const double moment = std::floor(*spelled->day_first_s),
               midnight_s = std::floor(moment / kSecondsPerDay) * kSecondsPerDay;
  const double of_clock_s = spelled->has_seconds ? 1 : 60;
  return TypedTime{dated ? std::optional(midnight_s) : std::nullopt, moment - midnight_s,
                   whole_day ? kSecondsPerDay : of_clock_s};
}

}  // namespace egotrack
