#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "egotrack/output/check.h"
#include "egotrack/output/report_parts.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

std::string period_of(const Findings& findings) {
  std::set<std::string> dates;
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    for (const Event event : findings.analysis(recording).events) {
      for (const int frame : {event.begin, event.end - 1}) {
        if (const auto date = findings.date(recording, findings.timeline(recording).start_s(frame)))
          dates.insert(*date);
      }
    }
  }
  if (dates.empty()) return "date unknown";
  return dates.size() == 1 ? *dates.begin() : std::format("{} to {}", *dates.begin(), *dates.rbegin());
}

// Such as "1,200 photos in 5 recordings and 2 videos".
std::string size_of(const Findings& findings) {
  int photos = 0, streams = 0;
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    if (findings.analysis(recording).recording.medium != Medium::photos) continue;
    photos += findings.time_use(recording).recorded.photos;
    ++streams;
  }
  const int videos = findings.recordings() - streams;
  if (videos > 0 && streams == 0) return counted(videos, "video");
  const std::string size = std::format("{} in {}", counted(photos, "photo"), counted(streams, "recording"));
  return videos > 0 ? size + ", and " + counted(videos, "video") : size;
}

Json notices_of(const Findings& findings, const TimeUse& use) {
  Json notices = findings.results().notices;
  const std::string unit = unit_of(findings);
  if (use.damaged.photos > 0) {
    notices.push_back(
        std::format("{} skipped, and not counted as usable time. About has the list.",
                    counted(use.damaged.photos, "damaged " + unit + " was", "damaged " + unit + "s were")));
  }
  if (use.excluded.photos > 0) {
    notices.push_back(counted(use.excluded.photos, unit + " was", unit + "s were") + " withdrawn, and in no total.");
  }
  const int detached = std::ranges::count(findings.results().decisions, Standing::detached, &DecisionEntry::standing);
  if (detached > 0) {
    notices.push_back(counted(detached, "decision no longer attaches", "decisions no longer attach") +
                      " to anyone. About has the list.");
  }
  return notices;
}

// By time, or by photos where no time is known.
Json shares_of(const TimeUse& use, const char* unit) {
  const bool timed = use.usable.timed_s > 0;
  Json shares = Json::array();
  const auto add = [&](const char* style, const char* label, const Tally& part) {
    const double percent = timed ? 100 * part.timed_s / use.usable.timed_s : 100.0 * part.photos / use.usable.photos;
    shares.push_back({{"style", style},
                      {"label", label},
                      {"width", percent},
                      {"percent", percent > 0 && percent < 0.5 ? "<1%" : std::format("{:.0f}%", percent)},
                      {"amount", timed ? length_of(part) : counted(part.photos, unit)}});
  };
  if (use.usable.photos == 0) return shares;
  add("group", "Two or more companions", use.group);
  add("one", "One companion", use.one_companion);
  add("passing", "Only passers-by", use.passers_by);
  add("nobody", "Nobody seen", use.nobody_seen);
  return shares;
}

// The value and its interval, or null.
Json cell_of(const std::optional<Estimate>& estimate) {
  if (!estimate) return {};
  return {std::format("{:.2f}", estimate->value), std::format("{:.2f} to {:.2f}", estimate->low, estimate->high)};
}

Json bias_cell(const std::optional<Estimate>& share, const Tally& usable) {
  if (!share) return {};
  constexpr double kLongEnoughForMinutesS = 1200;
  const auto [total, unit] = usable.timed_s == 0                       ? std::pair(1.0 * usable.photos, "photos")
                             : usable.timed_s < kLongEnoughForMinutesS ? std::pair(usable.timed_s, "s")
                                                                       : std::pair(usable.timed_s / 60, "min");
  const auto [value, low, high] = share->scaled(total);
  return {std::format("{:+} {}", std::lround(value), unit),
          std::format("{:+} to {:+}", std::lround(low), std::lround(high))};
}

}  // namespace

Json overview(const Findings& findings) {
  const TimeUse use = findings.time_use();
  const bool timed = use.recorded.seconds().has_value(), any_usable = use.usable.photos > 0;
  const auto companions = std::ranges::count(findings.profiles(), Kind::companion,
                                             [](const Profile& profile) { return profile.presence.kind; });
  return {{"study", findings.results().study},
          {"subtitle", std::format("{} · {}", size_of(findings), period_of(findings))},
          {"companions", any_usable ? std::to_string(companions) : "unknown"},
          {"in_company", timed && any_usable ? length_of(in_company(use)) : "unknown"},
          {"usable", timed ? length_of(use.usable) : "unknown"},
          {"recorded", length_of(use.recorded)},
          {"shares", shares_of(use, unit_of(findings))},
          {"notices", notices_of(findings, use)}};
}

Json check_outcome(const Findings& findings) {
  const Check check = check_of(findings);
  if (check.company.size() == 0) return {};
  Json rows = Json::array();
  for (const auto& [label, agreement] : {std::pair{"In company", check.company},
                                         {"Two or more companions", check.group},
                                         {"Anyone, passers-by too", check.anyone}}) {
    rows.push_back({{"label", label},
                    {"precision", cell_of(agreement.precision())},
                    {"recall", cell_of(agreement.recall())},
                    {"kappa", cell_of(agreement.kappa())},
                    {"bias", bias_cell(agreement.bias(), check.usable)}});
  }
  const char* unit = unit_of(findings);
  std::string sample = std::format("Checked on a random sample of {}, coded without seeing the result.",
                                   counted(check.company.size(), unit));
  if (check.cannot_tell > 0) sample += std::format(" Another {} could not be judged.", check.cannot_tell);
  if (check.recordings < findings.recordings()) {
    sample +=
        std::format(" It leaves out {} added since.", counted(findings.recordings() - check.recordings, "recording"));
  }
  if (check.waiting > 0) sample += std::format(" Another {} will count again once more are coded.", check.waiting);
  return {{"sample", sample}, {"rows", rows}};
}

}  // namespace egotrack::report
