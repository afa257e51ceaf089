#include "egotrack/jobs/eval_placing.h"

#include <algorithm>
#include <format>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/exchange/interval_persons.h"
#include "egotrack/jobs/export.h"
#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

// The footage that some intervals are about.
struct CodedFootage {
  std::vector<int> recordings;
  Spans shown, lived;  // For each frame: when a player shows it, if the parts are played in turn, and the study's time.
  Spans recorded;
};

class IntervalPlacer {
 public:
  IntervalPlacer(const IntervalFile& file, const std::filesystem::path& name, const StudyTime& time)
      : file_(file), name_(name), time_(time) {
    std::vector<std::string> names = file.recordings;
    names.push_back(name.stem());
    std::vector<PartRef> parts;
    for (auto called = names.begin(); called != names.end() && parts.empty(); ++called) parts = parts_called(*called);
    if (parts.empty()) parts = parts_where([](const Recording&, const PlayedPart&) { return true; });
    footage_[""] = footage_of(parts);
    for (const Interval& interval : file.intervals) {
      if (footage_.contains(interval.recording)) continue;
      parts = parts_called(interval.recording);
      if (parts.empty())
        fail(std::format("the study has no recording called \"{:.80}\". Use the name in its tables.",
                         interval.recording));
      footage_[interval.recording] = footage_of(parts);
    }
  }

  PlacedIntervals place(std::optional<bool> on_clock) const {
    std::optional<PlacedIntervals> best;
    std::optional<TimeReading> rival;
    std::optional<Error> obstacle;
    std::ptrdiff_t most = -1;
    // As minutes and seconds, the times of any day would lie on the footage.
    if (!on_clock && (all_allow(TimeReading::day_first) || all_allow(TimeReading::month_first)) &&
        !file_.intervals.empty())
      on_clock = true;
    for (const TimeReading reading : kTimeReadings) {
      if (on_clock == (reading == TimeReading::elapsed) || !all_allow(reading)) continue;
      try {
        PlacedIntervals placed = place_as(reading);
        if (file_.intervals.empty()) return placed;
        const auto on_footage = [&](const auto& entry) { return !intersection(entry.second, placed.recorded).empty(); };
        const std::ptrdiff_t fitting = std::ranges::count_if(placed.spans, on_footage);
        if (fitting > most) {
          most = fitting;
          best = std::move(placed);
          rival.reset();
        } else if (fitting == most && placed.spans != best->spans) {
          rival = reading;
        }
      } catch (const Error& error) {
        obstacle = error;
        if (file_.intervals.empty()) throw;
      }
    }
    if (most <= 0 && obstacle) throw *obstacle;
    if (!best) fail("its times are not of the kind that --times names. Leave that option out.");
    if (most == 0 && on_clock == true && all_allow(TimeReading::elapsed))
      fail(
          std::format("no interval lies within the footage{}. Check its dates, or give --times elapsed if its times "
                      "are not the clock's.",
                      extent()));
    if (most == 0)
      fail(std::format(
          "no interval lies within the footage{}. Check its times, and name their unit in the header, as in start_ms.",
          extent()));
    if (rival == TimeReading::time_of_day)
      fail("its times fit both the clock and the time since the start. Give --times clock or --times elapsed.");
    if (rival) fail("its dates fit with the day first and with the month first. Write them like 2025-03-04.");
    return std::move(*best);
  }

 private:
  static constexpr std::int64_t kDay = 86400 * kMicrosPerSecond;
  using PartRef = std::pair<int, const PlayedPart*>;

  [[noreturn]] void fail(const std::string& problem) const {
    throw Error(std::format("{}: {}", name_.string(), problem));
  }

  bool all_allow(TimeReading reading) const {
    return std::ranges::all_of(file_.intervals,
                               [&](const Interval& interval) { return interval.read_as(reading).has_value(); });
  }

  std::string extent() const {
    const Spans& recorded = footage_.at(file_.intervals.front().recording).recorded;
    if (recorded.empty()) return ", whose times are unknown or withdrawn";
    const double begin_s = to_seconds(recorded.front().begin), end_s = to_seconds(recorded.back().end);
    return std::format(", which lasts {}{}", spoken_duration(end_s - begin_s),
                       begin_s < 0 ? "" : " from " + iso_moment(begin_s, Precision::second));
  }

  template <class Test>
  std::vector<PartRef> parts_where(const Test& test) const {
    std::vector<PartRef> found;
    for (int recording = 0; recording < time_.parts.size(); ++recording) {
      for (const PlayedPart& part : time_.parts[recording]) {
        if (test(time_.analyses[recording].recording, part)) found.emplace_back(recording, &part);
      }
    }
    return found;
  }

  std::vector<PartRef> parts_called(const std::string& name) const {
    const std::string key = name_key(name);
    if (key.empty()) return {};
    auto parts = parts_where([&](const Recording& recording, const PlayedPart& part) {
      return name_key(part.name) == key || name_key(recording.name) == key ||
             name_key(part.video.filename().string()) == key;
    });
    if (!parts.empty()) return parts;
    return parts_where(
        [&](const Recording&, const PlayedPart& part) { return name_key(part.video.stem().string()) == key; });
  }

  CodedFootage footage_of(const std::vector<PartRef>& parts) const {
    CodedFootage footage;
    for (const auto& [recording, part] : parts) {
      if (footage.recordings.empty() || footage.recordings.back() != recording) footage.recordings.push_back(recording);
      const std::int64_t before = footage.shown.empty() ? 0 : footage.shown.back().end;
      for (int frame = part->frames.begin; frame < part->frames.end; ++frame) {
        footage.shown.push_back({before + 1000 * part->shown(frame).begin, before + 1000 * part->shown(frame).end});
        footage.lived.push_back(time_.of(recording, frame));
        const bool withdrawn = time_.analyses[recording].observations[frame].condition == Condition::excluded;
        if (!withdrawn) extend(footage.recorded, footage.lived.back());
      }
    }
    footage.recorded = covered(footage.recorded);
    return footage;
  }

  // A time-lapse plays faster than life, so time is carried over frame by frame.
  static Spans from_player(Span played, const CodedFootage& footage) {
    Spans lived;
    auto shown = std::ranges::upper_bound(footage.shown, played.begin, {}, &Span::end);
    for (; shown != footage.shown.end() && shown->begin < played.end; ++shown) {
      const Span frame = footage.lived[shown - footage.shown.begin()];
      const auto carried = [&](std::int64_t moment) {
        const double share =
            shown->end > shown->begin ? 1.0 * (moment - shown->begin) / (shown->end - shown->begin) : 1;
        return frame.begin + std::llround(share * (frame.end - frame.begin));
      };
      extend(lived, {played.begin <= shown->begin ? frame.begin : carried(played.begin),
                     carried(std::min(played.end, shown->end))});
    }
    return lived;
  }

  // How far the wearer's clock is ahead of an interval's.
  std::int64_t zone_shift(const Interval& interval, Span span, const CodedFootage& footage) const {
    if (!interval.zone_s) return 0;
    const auto distance = [&](int recording) { return std::abs(time_.of(recording, 0).begin - span.begin); };
    const auto offset_s = time_.clocks[std::ranges::min(footage.recordings, {}, distance)].utc_offset_s;
    if (!offset_s && *interval.zone_s == 0)
      fail("is in UTC, and the study's zone is unknown. Set it with track --zone.");
    return to_micros(offset_s.value_or(*interval.zone_s) - *interval.zone_s);
  }

  // On the one day on which it meets the footage, or comes nearest.
  Span on_its_day(Span span, const CodedFootage& footage) const {
    const std::int64_t begin = footage.recorded.front().begin, end = footage.recorded.back().end;
    if (end - begin > kDay) fail("has times of day, and the footage is of several days. Add a column date.");
    const std::int64_t days = std::llround(((begin + end) / 2.0 - (span.begin + span.end) / 2.0) / kDay);
    return {span.begin + days * kDay, span.end + days * kDay};
  }

  PlacedIntervals place_as(TimeReading reading) const {
    const bool dated = reading == TimeReading::day_first || reading == TimeReading::month_first;
    PlacedIntervals placed{.reading = reading};
    std::set<const CodedFootage*> used;
    if (file_.intervals.empty()) used.insert(&footage_.at(""));
    Spans dates;
    for (const Interval& interval : file_.intervals) {
      const CodedFootage& footage = footage_.at(interval.recording);
      used.insert(&footage);
      Spans& spans = placed.spans[&interval];
      Span span = *interval.read_as(reading);
      if (footage.recorded.empty()) continue;
      if (reading == TimeReading::elapsed) {
        if (footage.recordings.size() == 1) spans = from_player(span, footage);
        continue;
      }
      const std::int64_t shift = zone_shift(interval, span, footage);
      span = {span.begin + shift, span.end + shift};
      extend(spans, dated ? span : on_its_day(span, footage));
      if (dated) dates.push_back({span.begin / kDay * kDay, (span.end + kDay - 1) / kDay * kDay});
    }
    for (const CodedFootage* footage : used) {
      if (reading == TimeReading::elapsed && footage->recordings.size() != 1) {
        fail("does not say which recording it is of. Name the file after it, or add a column recording.");
      }
      extend(placed.recorded, footage->recorded);
    }
    placed.recorded = covered(placed.recorded);
    if (dated) placed.recorded = intersection(placed.recorded, covered(dates));
    return placed;
  }

  const IntervalFile& file_;
  const std::filesystem::path& name_;
  const StudyTime& time_;
  std::map<std::string, CodedFootage> footage_;  // By the name that intervals give it.
};

}  // namespace

StudyTime::StudyTime(const Study& study, std::span<const Analysis> analyses)
    : analyses(analyses), clocks(clocks_of(analyses)) {
  for (auto analysis = analyses.begin(); const RecordingId id : study.tracked_recordings()) {
    const Recording& recording = analysis++->recording;
    timelines.emplace_back(recording);
    parts.push_back(parts_to_play(study, id, recording, kLongestElanPartS));
  }
}

Span StudyTime::of(int recording, int frame) const {
  constexpr std::int64_t kStretch = 1000 * 86400 * kMicrosPerSecond;  // Whole days, so times of day stay what they are.
  const std::int64_t origin = clocks[recording].undated_recording ? -(recording + 1) * kStretch : 0;
  const auto [begin, end] = time_of(timelines[recording], frame);
  return {origin + begin, origin + end};
}

PlacedIntervals place_intervals(const IntervalFile& file, const std::filesystem::path& name, const StudyTime& time,
                                std::optional<bool> on_clock) {
  return IntervalPlacer(file, name, time).place(on_clock);
}

}  // namespace egotrack
