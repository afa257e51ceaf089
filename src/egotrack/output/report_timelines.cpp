#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "egotrack/output/report_parts.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

// Places a recording's frames from 0 to 100 percent of the page's width. Pauses can be longer than all that was
// recorded, so each is drawn as a narrow break.
class Axis {
 public:
  Axis(const Timeline& timeline, int frames) : left_(frames), right_(frames) {
    constexpr double kPauseWidth = 1.2, kAllPausesWidth = 15;
    const auto& pauses = timeline.pauses();
    const double pause_width = std::min(kPauseWidth, kAllPausesWidth / std::max<int>(pauses.size(), 1));
    constexpr double kUntimedS = 1;  // Any value spaces the photos of an untimed recording evenly.
    const Tally all = timeline.tally({0, frames});
    percent_per_s_ = (100 - pause_width * pauses.size()) / (all.timed_s + all.untimed * kUntimedS);

    auto pause = pauses.begin();
    double position = 0;
    for (int frame = 0; frame < frames; ++frame) {
      if (pause != pauses.end() && *pause == frame) {
        position += pause_width;
        ++pause;
      }
      left_[frame] = position;
      right_[frame] = position += percent_per_s_ * timeline.tally(frame).seconds().value_or(kUntimedS);
    }
  }

  int frames() const { return left_.size(); }
  double percent_per_s() const { return percent_per_s_; }
  double left(int frame) const { return left_[frame]; }
  double right(int frame) const { return right_[frame]; }
  double width(FrameRange frames) const { return right(frames.end - 1) - left(frames.begin); }

 private:
  std::vector<double> left_, right_;
  double percent_per_s_ = 0;
};

std::string placed(double left, double width) { return std::format("left:{:.2f}%;width:{:.2f}%", left, width); }

// An SVG path that covers the frames, which are in order. Marks closer than a pixel are joined, which bounds its size.
std::string marks(const Axis& axis, const std::vector<int>& frames) {
  constexpr double kPixel = 0.1;
  std::string path;
  for (auto frame = frames.begin(); frame != frames.end();) {
    const double left = axis.left(*frame);
    double right = left + kPixel;
    for (; frame != frames.end() && axis.left(*frame) < right + kPixel; ++frame) {
      right = std::max(right, axis.right(*frame));
    }
    path += std::format("M{0:.2f} 0H{1:.2f}V1H{0:.2f}z", left, right);
  }
  return path;
}

// Round times of day, far enough apart to be read.
Json ticks(const Axis& axis, const Timeline& timeline) {
  constexpr double kSpacing = 7, kLastLeft = 96;
  constexpr std::array kSteps = {1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400};
  const int step_s = *std::find_if(kSteps.begin(), kSteps.end() - 1,
                                   [&](int step_s) { return step_s * axis.percent_per_s() >= kSpacing; });
  Json ticks = Json::array();
  double free_from = 0;
  for (int frame = 0; frame < axis.frames(); ++frame) {
    const auto start_s = timeline.start_s(frame), end_s = timeline.end_s(frame);
    if (!end_s) continue;
    const double tick_s = std::ceil(*start_s / step_s) * step_s;
    const double left = axis.left(frame) + (tick_s - *start_s) * axis.percent_per_s();
    if (tick_s >= *end_s || left < free_from || left > kLastLeft) continue;
    ticks.push_back({{"left", std::format("{:.2f}", left)},
                     {"label", time_of_day(tick_s, step_s < 60 ? Precision::second : Precision::minute)}});
    free_from = left + 0.9 * kSpacing;
  }
  return ticks;
}

Json block(const Findings& findings, const Axis& axis, int recording, FrameRange frames) {
  return {{"place", placed(axis.left(frames.begin), axis.width(frames))},
          {"anchor", event_anchor(findings, recording, frames.begin)},
          {"when", stretch_label(findings, recording, frames)}};
}

Json event_blocks(const Findings& findings, const Axis& axis, int recording) {
  Json blocks = Json::array();
  for (const Event event : findings.analysis(recording).events)
    blocks.push_back(block(findings, axis, recording, event));
  return blocks;
}

Json pause_blocks(const Axis& axis, const Timeline& timeline) {
  constexpr int kMostDrawn = 200;  // More would be thinner than a pixel.
  Json blocks = Json::array();
  if (timeline.pauses().size() > kMostDrawn) return blocks;
  for (const int after : timeline.pauses()) {
    blocks.push_back({{"place", placed(axis.right(after - 1), axis.left(after) - axis.right(after - 1))},
                      {"length", spoken_duration(*timeline.start_s(after) - *timeline.start_s(after - 1))}});
  }
  return blocks;
}

std::vector<int> unusable_frames(const Analysis& analysis) {
  std::vector<int> frames;
  for (int frame = 0; frame < analysis.observations.size(); ++frame) {
    if (analysis.observations[frame].condition != Condition::usable) frames.push_back(frame);
  }
  return frames;
}

// A lane for each companion, in the order in which they came, and one path for all passers-by.
void add_people(Json& chart, const Findings& findings, const Axis& axis, int recording) {
  std::vector<std::pair<int, Json>> lanes;
  std::vector<int> passing;
  for (const Profile& profile : findings.profiles()) {
    if (profile.presence.kind == Kind::thing || !profile.recordings.contains(recording)) continue;
    const auto encounters = std::ranges::equal_range(profile.presence.encounters, recording, {}, &Encounter::recording);
    if (profile.presence.kind == Kind::passer_by) {
      for (const Encounter& encounter : encounters) std::ranges::copy(encounter.seen, std::back_inserter(passing));
      continue;
    }
    Json blocks = Json::array();
    std::vector<int> seen;
    Tally whole;
    for (const Encounter& encounter : encounters) {
      blocks.push_back(block(findings, axis, recording, encounter.frames));
      std::ranges::copy(encounter.seen, std::back_inserter(seen));
      whole += encounter.whole;
    }
    lanes.emplace_back(seen.front(), Json{{"number", profile.presence.person},
                                          {"hue", hue_of(profile)},
                                          {"duration", spoken_duration(whole)},
                                          {"encounters", std::move(blocks)},
                                          {"seen", marks(axis, seen)}});
  }
  std::ranges::stable_sort(lanes, {}, [](const auto& lane) { return lane.first; });
  std::ranges::sort(passing);
  chart["lanes"] = Json::array();
  for (auto& [first_frame, lane] : lanes) chart["lanes"].push_back(std::move(lane));
  chart["passing"] = marks(axis, passing);
}

}  // namespace

Json timelines(const Findings& findings) {
  Json charts = Json::array();
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const Analysis& analysis = findings.analysis(recording);
    const Timeline& timeline = findings.timeline(recording);
    const int frames = analysis.recording.frames.size();
    if (frames == 0) continue;
    const Axis axis(timeline, frames);
    Json chart = {{"name", valid_utf8(analysis.recording.name)},
                  {"date", findings.date(recording, timeline.start_s(0)).value_or("date unknown")},
                  {"when", stretch_label(findings, recording, {0, frames})},
                  {"recorded", spoken_duration(timeline.tally({0, frames}))},
                  {"ticks", ticks(axis, timeline)},
                  {"events", event_blocks(findings, axis, recording)},
                  {"pauses", pause_blocks(axis, timeline)},
                  {"unusable", marks(axis, unusable_frames(analysis))}};
    add_people(chart, findings, axis, recording);
    charts.push_back(std::move(chart));
  }
  return charts;
}

}  // namespace egotrack::report
