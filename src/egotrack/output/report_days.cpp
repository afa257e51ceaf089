#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "egotrack/output/report_parts.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

// A recording's frames of one date.
struct Day {
  int recording = 0;
  FrameRange frames;
};

std::vector<Day> days_of(const Findings& findings) {
  constexpr double kDayS = 86400;
  std::vector<Day> days;
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const auto& frames = findings.analysis(recording).recording.frames;
    const auto date = [&](int frame) { return std::floor(frames[frame].time_s / kDayS); };
    for (int frame = 0; frame < frames.size(); ++frame) {
      if (frame == 0 || date(frame) != date(frame - 1)) days.push_back({recording, {frame, frame}});
      ++days.back().frames.end;
    }
  }
  std::ranges::stable_sort(days, {}, [&](const Day& day) {
    const Recording& recording = findings.analysis(day.recording).recording;
    return recording.dated && recording.timed() ? recording.frames[day.frames.begin].time_s : HUGE_VAL;
  });
  return days;
}

// Places a day's frames from 0 to 100 percent of the page's width. Pauses can be longer than all that was recorded, so
// each is drawn as a narrow break.
class Axis {
 public:
  Axis(const Timeline& timeline, FrameRange frames)
      : frames_(frames),
        pauses_(std::ranges::upper_bound(timeline.pauses(), frames.begin),
                std::ranges::lower_bound(timeline.pauses(), frames.end)) {
    constexpr double kPauseWidth = 1.6, kAllPausesWidth = 15;
    const double pause_width = std::min(kPauseWidth, kAllPausesWidth / std::max<int>(pauses_.size(), 1));
    constexpr double kUntimedS = 1;  // Any value spaces the photos of an untimed recording evenly.
    const Tally all = timeline.tally(frames);
    percent_per_s_ = (100 - pause_width * pauses_.size()) / (all.timed_s + all.untimed * kUntimedS);

    double position = 0;
    for (int frame = frames.begin; frame < frames.end; ++frame) {
      if (std::ranges::binary_search(pauses_, frame)) position += pause_width;
      left_.push_back(position);
      right_.push_back(position += percent_per_s_ * timeline.tally(frame).seconds().value_or(kUntimedS));
    }
  }

  FrameRange frames() const { return frames_; }
  const std::vector<int>& pauses() const { return pauses_; }  // The first frame after each.
  double percent_per_s() const { return percent_per_s_; }
  double left(int frame) const { return left_[frame - frames_.begin]; }
  double right(int frame) const { return right_[frame - frames_.begin]; }
  // The part that lies on this day. Its size is not positive if there is none.
  FrameRange within(FrameRange frames) const {
    return {std::max(frames.begin, frames_.begin), std::min(frames.end, frames_.end)};
  }

 private:
  FrameRange frames_;
  std::vector<int> pauses_;
  std::vector<double> left_, right_;
  double percent_per_s_ = 0;
};

double rounded(double percent) { return std::round(100 * percent) / 100; }

// Which of some things it is, its left end and its width.
Json block(int index, double left, double right) { return {index, rounded(left), rounded(right - left)}; }
Json block(int index, const Axis& axis, FrameRange frames) {
  return block(index, axis.left(frames.begin), axis.right(frames.end - 1));
}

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
  constexpr double kSpacing = 8, kLastLeft = 94;
  constexpr std::array kSteps = {1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400};
  const int step_s = *std::find_if(kSteps.begin(), kSteps.end() - 1,
                                   [&](int step_s) { return step_s * axis.percent_per_s() >= kSpacing; });
  Json ticks = Json::array();
  double free_from = 0;
  for (int frame = axis.frames().begin; frame < axis.frames().end; ++frame) {
    const auto start_s = timeline.start_s(frame), end_s = timeline.end_s(frame);
    if (!end_s) continue;
    const double tick_s = std::ceil(*start_s / step_s) * step_s;
    const double left = axis.left(frame) + (tick_s - *start_s) * axis.percent_per_s();
    if (tick_s >= *end_s || left < free_from || left > kLastLeft) continue;
    ticks.push_back(
        {{"left", rounded(left)}, {"label", time_of_day(tick_s, step_s < 60 ? Precision::second : Precision::minute)}});
    free_from = left + 0.9 * kSpacing;
  }
  return ticks;
}

Json event_blocks(const Axis& axis, const Analysis& analysis) {
  Json blocks = Json::array();
  for (int event = 0; event < analysis.events.size(); ++event) {
    const FrameRange frames = axis.within(analysis.events[event]);
    if (frames.size() > 0) blocks.push_back(block(event, axis, frames));
  }
  return blocks;
}

Json pause_blocks(const Axis& axis, const Timeline& timeline) {
  constexpr int kMostDrawn = 200;  // More would be thinner than a pixel.
  Json blocks = Json::array();
  if (axis.pauses().size() > kMostDrawn) return blocks;
  for (const int after : axis.pauses()) {
    blocks.push_back({{"block", block(after, axis.right(after - 1), axis.left(after))},
                      {"length", spoken_duration(*timeline.start_s(after) - *timeline.start_s(after - 1))}});
  }
  return blocks;
}

std::string marks(const Axis& axis, const Analysis& analysis, std::initializer_list<Condition> conditions) {
  std::vector<int> frames;
  for (int frame = axis.frames().begin; frame < axis.frames().end; ++frame) {
    if (std::ranges::count(conditions, analysis.observations[frame].condition) > 0) frames.push_back(frame);
  }
  return marks(axis, frames);
}

// One for each person who was there that day: companions first, and most time first.
Json lanes(const Findings& findings, const Axis& axis, int recording) {
  std::vector<std::pair<std::tuple<bool, double, int>, Json>> ranked;
  for (const Profile& profile : findings.profiles()) {
    if (!is_company(profile.presence.kind) || !profile.recordings.contains(recording)) continue;
    const std::vector<Encounter>& encounters = profile.presence.encounters;
    Json blocks = Json::array();
    std::vector<int> seen;
    Tally whole;
    for (const Encounter& encounter : std::ranges::equal_range(encounters, recording, {}, &Encounter::recording)) {
      const FrameRange frames = axis.within(encounter.frames);
      if (frames.size() <= 0) continue;
      blocks.push_back(block(&encounter - encounters.data(), axis, frames));
      std::ranges::copy_if(encounter.seen, std::back_inserter(seen), [&](int frame) { return frames.contains(frame); });
      whole += findings.time_use(recording, frames).recorded;
    }
    if (blocks.empty()) continue;
    Json lane;
    lane["person"] = profile.presence.person;
    lane["length"] = amount_of(whole, unit_of(findings.analysis(recording).recording));
    lane["encounters"] = std::move(blocks);
    lane["seen"] = marks(axis, seen);
    ranked.emplace_back(std::tuple(profile.presence.kind == Kind::companion, whole.timed_s, whole.photos),
                        std::move(lane));
  }
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.first > b.first; });
  Json all = Json::array();
  for (auto& [rank, lane] : ranked) all.push_back(std::move(lane));
  return all;
}

std::string summary_of(const Findings& findings, const Day& day) {
  const TimeUse use = findings.time_use(day.recording, day.frames);
  const char* unit = unit_of(findings.analysis(day.recording).recording);
  std::string summary = std::format("{} · {} recorded", stretch_label(findings, day.recording, day.frames),
                                    amount_of(use.recorded, unit));
  if (const Tally company = in_company(use); company.photos > 0) {
    summary += std::format(" · {} in company", amount_of(company, unit));
  }
  return summary;
}

}  // namespace

Json days(const Findings& findings) {
  Json charts = Json::array();
  for (const Day& day : days_of(findings)) {
    const Analysis& analysis = findings.analysis(day.recording);
    const Timeline& timeline = findings.timeline(day.recording);
    const Axis axis(timeline, day.frames);
    Json chart = {{"recording", day.recording},
                  {"date", findings.date(day.recording, timeline.start_s(day.frames.begin)).value_or("")},
                  {"summary", summary_of(findings, day)},
                  {"ticks", ticks(axis, timeline)},
                  {"events", event_blocks(axis, analysis)},
                  {"pauses", pause_blocks(axis, timeline)},
                  {"unusable", marks(axis, analysis, {Condition::unusable, Condition::damaged})},
                  {"withdrawn", marks(axis, analysis, {Condition::excluded})}};
    chart["lanes"] = lanes(findings, axis, day.recording);
    charts.push_back(std::move(chart));
  }
  return charts;
}

}  // namespace egotrack::report
