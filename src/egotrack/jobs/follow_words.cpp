#include "egotrack/jobs/follow_words.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <regex>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

constexpr std::size_t kLongestText = 200;  // std::regex recurses once a character.

// A group that took no part is 0.
double number_of(std::string text) {
  std::ranges::replace(text, ',', '.');
  return std::strtod(text.c_str(), nullptr);
}

bool matches(const std::string& text, const std::string& pattern, std::smatch& groups) {
  return text.size() <= kLongestText &&
         std::regex_match(text, groups, std::regex(R"(\s*)" + pattern + R"(\s*)", std::regex::icase));
}

std::string four_numbers(std::string_view mark, std::string_view separator) {
  const std::string number = std::format(R"(([-+]?\d+(?:{}\d*)?(?:e[-+]?\d\d?)?))", mark);
  return std::format(R"([(\[]?\s*{0}{1}{0}{1}{0}{1}{0}[\s,;]*[)\]]?)", number, separator);
}

}  // namespace

Box parse_box(const std::string& text) {
  // A comma is a decimal mark only where something else separates the four.
  std::smatch groups;
  if (matches(text, four_numbers(R"(\.)", R"((?:\s*[,;]\s*|\s+))"), groups) ||
      matches(text, four_numbers(",", R"((?:\s*;\s*|\s+))"), groups)) {
    return {number_of(groups[1]), number_of(groups[2]), number_of(groups[3]), number_of(groups[4])};
  }
  throw UsageError(std::format(
      "--box needs four numbers of pixels: left, top, width and height, such as 210,80,60,170. Got '{}'.", text));
}

double parse_moment(const std::string& text, const char* option) {
  constexpr const char* clock = R"((?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?))";
  constexpr const char* units = R"((?=[\d.])(?:(\d+(?:[.,]\d+)?)\s*h\s*)?(?:(\d+(?:[.,]\d+)?)\s*m(?:ins?)?\s*)?)"
                                R"((?:(\d*[.,]?\d+)\s*(?:s|secs?)?)?)";
  // 1,500 is a second and a half to some and 25 minutes to others, and 1h30 is not an hour and 30 seconds.
  constexpr const char* ambiguous = R"((?:[1-9]\d?,\d{3}\s*s?|\d+\s*h\s*\d+))";
  std::smatch groups;
  if (!matches(text, ambiguous, groups) && (matches(text, clock, groups) || matches(text, units, groups))) {
    return 3600 * number_of(groups[1]) + 60 * number_of(groups[2]) + number_of(groups[3]);
  }
  throw UsageError(
      std::format("{} needs a time from the video's start, such as 83.5, 1:23 or 1:02:03. Got '{}'.", option, text));
}

std::string box_text(const Box& box) {
  const auto tenths = [](double pixels) { return std::round(10 * pixels) / 10; };
  return std::format("{},{},{},{}", tenths(box.left), tenths(box.top), tenths(box.width), tenths(box.height));
}

std::string moment_text(double seconds) {
  const long long hundredths = std::llround(100 * seconds), minutes = hundredths / 6000;
  const std::string rest = std::format("{}{}", hundredths % 6000 < 1000 ? "0" : "", hundredths % 6000 / 100.0);
  return minutes < 60 ? std::format("{}:{}", minutes, rest)
                      : std::format("{}:{:02}:{}", minutes / 60, minutes % 60, rest);
}

}  // namespace egotrack
