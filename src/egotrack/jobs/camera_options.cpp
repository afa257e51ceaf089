#include "egotrack/jobs/camera_options.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <regex>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/typed_words.h"
#include "egotrack/media/take.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

double clock_offset_of(const std::string& text) {
  constexpr double kLargestOffsetS = 100 * 365 * kSecondsPerDay;
  const std::optional<double> offset_s = signed_duration_s(text);
  if (offset_s && std::abs(*offset_s) <= kLargestOffsetS) return *offset_s;
  throw UsageError(std::format(
      "--clock-offset needs the time to add to the camera's clock, such as -1h30m, 90s or +1:00:00. Got '{}'.", text));
}

double interval_of(const std::string& text) {
  const std::optional<double> interval_s = signed_duration_s(text);
  if (interval_s && *interval_s > 0 && *interval_s <= 600) return *interval_s;
  throw UsageError(
      std::format("--interval must be above 0 and at most 600 seconds, such as 30 or 2min. Got '{}'.", text));
}

int turn_of(const std::string& text) {
  static const std::regex pattern(R"(([-+]?(?:0|90|180|270|360))(?:°|deg(?:rees)?)?)");
  const std::string plain = plain_words(text);
  if (std::smatch degrees; std::regex_match(plain, degrees, pattern)) return (std::stoi(degrees[1]) + 360) % 360;
  throw UsageError(std::format("--rotate needs degrees clockwise: 0, 90, 180 or 270. Got '{}'.", text));
}

std::string zone_name_of(const std::string& text) {
  if (text.empty()) throw UsageError("--zone needs a place such as Europe/Madrid, or an offset such as +02:00.");
  return zone_of({.zone = text}).name();
}

template <typename Setting, typename Parse>
void take_option(Setting& setting, const std::optional<std::string>& text, Parse parse) {
  if (text) setting = plain_words(*text) == "auto" ? Setting{} : Setting(parse(*text));
}

}  // namespace

CameraSettings with_options(CameraSettings settings, const CameraOptions& options) {
  take_option(settings.zone, options.zone, zone_name_of);
  take_option(settings.clock_offset_s, options.clock_offset, clock_offset_of);
  take_option(settings.interval_s, options.interval, interval_of);
  take_option(settings.turn, options.rotate, turn_of);
  return settings;
}

}  // namespace egotrack
