#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "egotrack/output/report_parts.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

constexpr int kListedRows = 500;  // Of pauses, and of skipped files.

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

Json notices_of(const Findings& findings, const TimeUse& use) {
  Json notices = Json::array();
  for (const std::string& notice : findings.results().notices) notices.push_back(valid_utf8(notice));
  if (use.damaged.photos > 0) {
    notices.push_back(std::format("{} skipped, and not counted as usable time. The end of this page has the list.",
                                  counted(use.damaged.photos, "damaged photo was", "damaged photos were")));
  }
  return notices;
}

// By time, or by photos where no time is known.
Json shares_of(const TimeUse& use) {
  const bool timed = use.usable.timed_s > 0;
  Json shares = Json::array();
  const auto add = [&](const char* style, const char* label, const Tally& part) {
    if (part.photos == 0) return;
    const double percent = timed ? 100 * part.timed_s / use.usable.timed_s : 100.0 * part.photos / use.usable.photos;
    shares.push_back({{"style", style},
                      {"label", label},
                      {"width", std::format("{:.2f}", percent)},
                      {"percent", percent > 0 && percent < 0.5 ? "<1" : std::format("{:.0f}", percent)},
                      {"amount", timed ? spoken_duration(part) : counted(part.photos, "photo")}});
  };
  add("group", "Two or more companions", use.group);
  add("one", "One companion", use.one_companion);
  add("passing", "Only passers-by", use.passers_by);
  add("nobody", "Nobody seen", use.nobody_seen);
  return shares;
}

std::string clock_of(const Recording& recording) {
  std::string clock;
  for (const auto& [source, words] :
       {std::pair{TimeSource::exif, "EXIF"}, std::pair{TimeSource::name, "file names"},
        std::pair{TimeSource::file, "file times"}, std::pair{TimeSource::neighbours, "neighbours"},
        std::pair{TimeSource::none, "nowhere"}}) {
    const auto photos = std::ranges::count(recording.frames, source, &Frame::time_source);
    if (photos == recording.frames.size()) return words;
    if (photos > 0) clock += std::format("{}{} ({})", clock.empty() ? "" : ", ", words, photos);
  }
  return clock;
}

Json recording_row(const Findings& findings, int index) {
  const Recording& recording = findings.analysis(index).recording;
  const TimeUse use = findings.time_use(index);
  return {{"name", valid_utf8(recording.name)},
          {"photos", use.recorded.photos},
          {"unusable", use.unusable.photos},
          {"damaged", use.damaged.photos},
          {"clock", clock_of(recording)},
          {"interval", spoken_duration(findings.timeline(index).usual_interval_s())},
          {"recorded", spoken_duration(use.recorded)},
          {"usable", spoken_duration(use.usable)}};
}

Json pause_row(const Findings& findings, int recording, int after) {
  const double from_s = *findings.timeline(recording).start_s(after - 1);
  const double to_s = *findings.timeline(recording).start_s(after);
  return {{"day", day_label(findings, recording, after - 1)},
          {"from", time_of_day(from_s, Precision::second)},
          {"to", time_of_day(to_s, Precision::second)},
          {"length", spoken_duration(to_s - from_s)}};
}

Json settings_of(const Results& results) {
  const EncounterOptions& options = results.encounter_options;
  std::vector<Setting> settings = {
      {"Version", "egotrack " + results.version},
      {"Models", results.models},
      {"An encounter bridges", std::format("up to {:g} s out of view", options.max_gap_s)},
      {"A companion is in view", std::format("for {:g} s and in {}, within one encounter", options.companion_s,
                                             counted(options.companion_photos, "photo"))}};
  settings.insert(settings.end(), results.settings.begin(), results.settings.end());
  Json rows = Json::array();
  for (const auto& [name, value] : settings) rows.push_back({{"name", valid_utf8(name)}, {"value", valid_utf8(value)}});
  return rows;
}

}  // namespace

Json overview(const Findings& findings) {
  const TimeUse use = findings.time_use();
  Tally in_company = use.group;
  in_company += use.one_companion;
  const bool timed = use.recorded.seconds().has_value();
  return {{"study", valid_utf8(findings.results().study)},
          {"period", period_of(findings)},
          {"photos", counted(use.recorded.photos, "photo")},
          {"recordings", counted(findings.recordings(), "recording")},
          {"recorded", spoken_duration(use.recorded)},
          {"usable", timed ? spoken_duration(use.usable) : "unknown"},
          {"any_usable", use.usable.photos > 0},
          {"in_company", timed && use.usable.photos > 0 ? spoken_duration(in_company) : "unknown"},
          {"shares", shares_of(use)},
          {"notices", notices_of(findings, use)}};
}

Json provenance(const Findings& findings) {
  Json recordings = Json::array(), pauses = Json::array(), skipped = Json::array();
  int all_pauses = 0, all_skipped = 0;
  for (int index = 0; index < findings.recordings(); ++index) {
    const auto& [recording, observations, events, tracks] = findings.analysis(index);
    recordings.push_back(recording_row(findings, index));
    for (const int after : findings.timeline(index).pauses()) {
      if (++all_pauses <= kListedRows) pauses.push_back(pause_row(findings, index, after));
    }
    for (int frame = 0; frame < observations.size(); ++frame) {
      if (observations[frame].condition != Condition::damaged || ++all_skipped > kListedRows) continue;
      skipped.push_back({{"recording", valid_utf8(recording.name)},
                         {"file", valid_utf8(recording.frames[frame].file)},
                         {"cause", valid_utf8(observations[frame].damage)}});
    }
  }
  return {{"recordings", recordings},
          {"pauses", pauses},
          {"more_pauses", all_pauses - pauses.size()},
          {"skipped", skipped},
          {"more_skipped", all_skipped - skipped.size()},
          {"settings", settings_of(findings.results())}};
}

}  // namespace egotrack::report
