#include "egotrack/jobs/typed_words.h"

#include <algorithm>
#include <format>
#include <regex>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/written_time.h"

namespace egotrack {

std::string plain_words(const std::string& text) {
  constexpr std::size_t kLongestValue = 100;  // std::regex recurses once a character.
  std::string plain = lower_case(text.substr(0, kLongestValue));
  std::erase(plain, ' ');
  constexpr std::string_view kMinus = "−";
  return plain.starts_with(kMinus) ? '-' + plain.substr(kMinus.size()) : plain;
}

std::optional<double> signed_duration_s(const std::string& text) {
  constexpr std::string_view kNumber = R"((\d*\.?\d+|\d+,\d\d?))";
  static const std::regex units(
      std::format(R"(([-+]?)(?=[\d.])(?:{0}d(?:ays?)?)?(?:{0}h(?:ours?|rs?)?)?(?:{0}m(?:ins?|inutes?)?)?)"
                  R"((?:{0}s(?:ecs?|econds?)?)?)",
                  kNumber));
  static const std::regex clock(R"(([-+]?)()(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?))");
  const std::string plain = plain_words(text);
  const std::string with_unit = plain.find_first_not_of("+-.,0123456789") == plain.npos ? plain + 's' : plain;
  std::smatch parts;
  if (!std::regex_match(with_unit, parts, units) && !std::regex_match(with_unit, parts, clock)) return std::nullopt;
  double length_s = 0;
  for (int group = 2; const double unit_s : {kSecondsPerDay, 3600.0, 60.0, 1.0}) {
    std::string number = parts[group++];
    std::ranges::replace(number, ',', '.');
    length_s += unit_s * std::strtod(number.c_str(), nullptr);
  }
  return parts[1] == "-" ? -length_s : length_s;
}

}  // namespace egotrack
