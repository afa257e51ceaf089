#include "egotrack/output/wording.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

namespace egotrack {
namespace {

// A camera's clock has no zone, so it is printed as it stands.
auto on_clock(double time_s) { return std::chrono::sys_time{std::chrono::milliseconds{std::llround(time_s * 1000)}}; }

}  // namespace

std::string valid_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

std::string iso_date(double time_s) { return std::format("{:%F}", on_clock(time_s)); }

std::string time_of_day(double time_s, Precision precision) {
  const auto time = on_clock(time_s);
  if (precision == Precision::minute) return std::format("{:%R}", time);
  if (precision == Precision::second) return std::format("{:%T}", std::chrono::floor<std::chrono::seconds>(time));
  return std::format("{:%T}", time);
}

std::string iso_moment(double time_s, Precision precision) {
  return iso_date(time_s) + 'T' + time_of_day(time_s, precision);
}

std::string spoken_duration(Seconds length_s) {
  if (!length_s) return "unknown";
  if (*length_s < 9.95) return std::format("{:g} s", std::round(*length_s * 10) / 10);
  if (*length_s < 99.5) return std::format("{:.0f} s", *length_s);
  const long minutes = std::lround(*length_s / 60);
  if (minutes < 60) return std::format("{} min", minutes);
  if (minutes % 60 == 0) return std::format("{} h", minutes / 60);
  return std::format("{} h {} min", minutes / 60, minutes % 60);
}

std::string spoken_duration(const Tally& tally) {
  return (tally.seconds() && tally.untimed > 0 ? "at least " : "") + spoken_duration(tally.seconds());
}

std::string counted(int count, std::string_view one, std::string_view many) {
  std::string digits = std::to_string(count);
  for (int place = static_cast<int>(digits.size()) - 3; place > 0; place -= 3) digits.insert(place, ",");
  return std::format("{} {}", digits, count == 1 ? one : many);
}

std::string counted(int count, std::string_view one) { return counted(count, one, std::format("{}s", one)); }

std::string_view name_of(Medium medium) {
  if (medium == Medium::photos) return "photos";
  return medium == Medium::video ? "video" : "time-lapse";
}

std::string_view name_of(TimeSource source) {
  switch (source) {
    case TimeSource::exif:
      return "exif";
    case TimeSource::name:
      return "name";
    case TimeSource::file:
      return "file";
    case TimeSource::neighbours:
      return "neighbours";
    case TimeSource::video:
      return "video";
    case TimeSource::elapsed:
      return "elapsed";
    case TimeSource::log:
      return "log";
    case TimeSource::interval:
      return "interval";
    case TimeSource::none:
      break;
  }
  return "none";
}

}  // namespace egotrack
