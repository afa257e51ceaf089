#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "egotrack/output/report_parts.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

using Row = std::vector<std::string>;

struct Table {
  const char* title;
  Row header;
  std::vector<Row> rows;
};

std::string clock_of(const Recording& recording) {
  std::string clock;
  for (const auto& [source, words] : {std::pair{TimeSource::exif, "EXIF"},
                                      {TimeSource::name, "file names"},
                                      {TimeSource::file, "file times"},
                                      {TimeSource::neighbours, "neighbours"},
                                      {TimeSource::video, "the video's clock"},
                                      {TimeSource::elapsed, "the first frame"},
                                      {TimeSource::log, "the camera's log"},
                                      {TimeSource::interval, "the given interval"},
                                      {TimeSource::none, "nowhere"}}) {
    const auto photos = std::ranges::count(recording.frames, source, &Frame::time_source);
    if (photos == recording.frames.size()) return words;
    if (photos > 0) clock += std::format("{}{} ({})", clock.empty() ? "" : ", ", words, photos);
  }
  return clock;
}

std::string pace_of(Seconds interval_s) {
  if (!interval_s) return "unknown";
  return *interval_s < 1 ? std::format("{:.3g} a second", 1 / *interval_s) : "every " + spoken_duration(interval_s);
}

Table recordings_table(const Findings& findings) {
  Table table{"Recordings", {"Name", "Size", "Unusable", "Damaged", "Times from", "Pace", "Recorded", "Usable"}};
  for (int index = 0; index < findings.recordings(); ++index) {
    const Recording& recording = findings.analysis(index).recording;
    const TimeUse use = findings.time_use(index);
    table.rows.push_back(
        {recording.name,
         counted(use.recorded.photos, unit_of(recording)) + (recording.truncated ? ", then it breaks off" : ""),
         std::to_string(use.unusable.photos), std::to_string(use.damaged.photos), clock_of(recording),
         pace_of(findings.timeline(index).usual_interval_s()), length_of(use.recorded), length_of(use.usable)});
  }
  return table;
}

std::vector<FrameRange> runs_of(const Analysis& analysis, Condition condition) {
  std::vector<FrameRange> runs;
  for (int frame = 0; frame < analysis.observations.size(); ++frame) {
    if (analysis.observations[frame].condition != condition) continue;
    if (runs.empty() || runs.back().end != frame) runs.push_back({frame, frame});
    ++runs.back().end;
  }
  return runs;
}

Table skipped_table(const Findings& findings) {
  Table table{"Skipped files and frames", {"Recording", "What", "Cause"}};
  for (const Analysis& analysis : findings.results().analyses) {
    const Recording& recording = analysis.recording;
    for (const auto [begin, end] : runs_of(analysis, Condition::damaged)) {
      if (recording.medium != Medium::photos) {
        table.rows.push_back(
            {recording.name, std::format("frames {}–{}", begin + 1, end), analysis.observations[begin].damage});
        continue;
      }
      for (int frame = begin; frame < end; ++frame) {
        const std::string& file = recording.frames[frame].file;
        table.rows.push_back({recording.name, file.empty() ? std::format("photo {}", frame + 1) : file,
                              analysis.observations[frame].damage});
      }
    }
  }
  return table;
}

Table withdrawn_table(const Findings& findings) {
  Table table{"Withdrawn", {"Day", "When", "Size"}};
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const Analysis& analysis = findings.analysis(recording);
    for (const FrameRange frames : runs_of(analysis, Condition::excluded)) {
      table.rows.push_back({day_label(findings, recording, frames.begin), stretch_label(findings, recording, frames),
                            counted(frames.size(), unit_of(analysis.recording))});
    }
  }
  return table;
}

Table pauses_table(const Findings& findings) {
  Table table{"Pauses in the recording", {"Day", "From", "To", "Length"}};
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const Timeline& timeline = findings.timeline(recording);
    for (const int after : timeline.pauses()) {
      const double from_s = *timeline.start_s(after - 1), to_s = *timeline.start_s(after);
      table.rows.push_back({day_label(findings, recording, after - 1), time_of_day(from_s, Precision::second),
                            time_of_day(to_s, Precision::second), spoken_duration(to_s - from_s)});
    }
  }
  return table;
}

Table gaze_table(const Findings& findings) {
  Table table{"Gaze", {"Recording", "Usable", "With valid gaze"}};
  for (int index = 0; findings.looking().has_gaze() && index < findings.recordings(); ++index) {
    const Recording& recording = findings.analysis(index).recording;
    const Seconds valid_s = findings.looking().valid_s(index, {0, static_cast<int>(recording.frames.size())});
    table.rows.push_back(
        {recording.name, length_of(findings.time_use(index).usable), valid_s ? spoken_duration(valid_s) : "no gaze"});
  }
  return table;
}

Table detached_table(const Results& results) {
  Table table{"Decisions that no longer attach", {"Number", "Made (UTC)", "Decision"}};
  for (const DecisionEntry& decision : results.decisions) {
    if (decision.standing != Standing::detached) continue;
    table.rows.push_back({std::to_string(decision.number), decision.made, decision.description});
  }
  return table;
}

Json settings_of(const Findings& findings) {
  const Results& results = findings.results();
  const EncounterOptions& options = results.encounter_options;
  const int applied = std::ranges::count(results.decisions, Standing::applied, &DecisionEntry::standing);
  std::vector<Row> rows = {
      {"Version", "egotrack " + results.version},
      {"Models", results.models},
      {"Corrections", applied > 0 ? counted(applied, "decision") : "none"},
      {"An encounter bridges", std::format("up to {:g} s out of view", options.max_gap_s)},
      {"A companion is in view", std::format("for {:g} s and in {}, within one encounter", options.companion_s,
                                             counted(options.companion_photos, unit_of(findings)))}};
  const auto is_video = [](const Analysis& analysis) { return analysis.recording.medium == Medium::video; };
  if (std::ranges::any_of(results.analyses, is_video)) rows.back().back() += ", or for a third of a short video";
  for (const auto& [name, value] : results.settings) rows.push_back({name, value});
  return rows;
}

}  // namespace

Json about(const Findings& findings) {
  Json tables = Json::array();
  for (const auto& [title, header, rows] :
       {recordings_table(findings), gaze_table(findings), skipped_table(findings), withdrawn_table(findings),
        detached_table(findings.results()), pauses_table(findings)}) {
    if (!rows.empty()) tables.push_back({{"title", title}, {"header", header}, {"rows", rows}});
  }
  return {{"tables", tables}, {"settings", settings_of(findings)}};
}

}  // namespace egotrack::report
