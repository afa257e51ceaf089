// Named zones are ICU's, whose rules travel inside its library. The standard library's would need a folder of them.

#include "egotrack/media/zone.h"

#include <unicode/strenum.h>
#include <unicode/timezone.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <format>
#include <memory>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

std::optional<std::string> zone_id(std::string name) {
  constexpr std::size_t kAbbreviationLetters = 3;
  if (name.size() <= kAbbreviationLetters) return std::nullopt;
  std::ranges::replace(name, ' ', '_');
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::StringEnumeration> ids(icu::TimeZone::createEnumeration(status));
  while (const char* id = ids->next(nullptr, status)) {
    if (lower_case(id) == lower_case(name)) return id;
  }
  return std::nullopt;
}

}  // namespace

Zone::Zone()
    : offset_s_([](double utc_s) {
        const auto time = static_cast<std::time_t>(std::floor(utc_s));
        std::tm local{};
        localtime_r(&time, &local);
        return static_cast<double>(local.tm_gmtoff);
      }) {}

Zone::Zone(double offset_s) : name_(offset_text(offset_s)), offset_s_([offset_s](double) { return offset_s; }) {}

std::optional<Zone> Zone::named(const std::string& text) {
  if (const std::optional<double> offset_s = parse_zone(text)) return Zone(*offset_s);
  const std::optional<std::string> id = zone_id(text);
  if (!id) return std::nullopt;
  const std::shared_ptr<const icu::TimeZone> rules(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(*id)));
  Zone zone;
  zone.name_ = *id;
  zone.offset_s_ = [rules](double utc_s) {
    int standard_ms = 0, summer_ms = 0;
    UErrorCode status = U_ZERO_ERROR;
    rules->getOffset(1000 * utc_s, /*local=*/false, standard_ms, summer_ms, status);
    return (standard_ms + summer_ms) / 1000.0;
  };
  return zone;
}

double Zone::offset_at_local_s(double local_s) const {
  const double earlier_s = offset_s(local_s - kSecondsPerDay);
  return offset_s(local_s - earlier_s);
}

std::string offset_text(double offset_s) {
  const long minutes = std::lround(std::abs(offset_s) / 60);
  return std::format("{}{:02}:{:02}", offset_s < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

}  // namespace egotrack
