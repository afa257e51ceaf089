#include "egotrack/output/periods.h"

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>

namespace egotrack {
namespace {

constexpr std::int64_t kDayMicros = 86400 * kMicrosPerSecond;

std::int64_t rounded_down(std::int64_t moment, std::int64_t step) { return moment - (moment % step + step) % step; }

// The time of all the recordings on one clock. Each is a list, in which recordings may overlap.
struct ClockTime {
  struct Person {
    Spans whole, in_view;
  };

  Spans recorded, excluded, usable;
  std::map<const Profile*, Person> people;
};

class PeriodCutter {
 public:
  // Without a length, into days.
  PeriodCutter(const Findings& findings, std::optional<std::int64_t> epoch)
      : findings_(findings), clocks_(clocks_of(findings.results().analyses)), epoch_(epoch) {}

  std::vector<Period> cut() {
    for (int recording = 0; recording < findings_.recordings(); ++recording) gather(recording);
    for (const Profile& profile : findings_.profiles()) {
      for (const Encounter& encounter : profile.presence.encounters) gather(profile, encounter);
    }
    for (const auto& [clock, time] : times_) share_out(clock, time);
    if (epoch_) add_idle_epochs();

    std::vector<Period> periods;
    for (auto& [key, period] : periods_) {
      if (epoch_ && !period.start_s) continue;
      period.zone_known = period.start_s && zoned_days_.contains(day_of(period));
      periods.push_back(std::move(period));
    }
    return periods;
  }

 private:
  using Day = std::pair<CommonClock, std::int64_t>;

  static Day day_of(const Period& period) {
    return {period.clock, rounded_down(to_micros(*period.start_s), kDayMicros)};
  }
  std::int64_t step() const { return epoch_.value_or(kDayMicros); }

  Period& period_at(CommonClock clock, std::optional<std::int64_t> moment) {
    if (!epoch_) clock.utc_offset_s.reset();  // A day of travel is one day.
    if (!epoch_ && clock.undated_recording) moment.reset();
    const std::int64_t start = rounded_down(moment.value_or(0), step());
    const auto in_utc = start - to_micros(clock.utc_offset_s.value_or(0));
    const auto [entry, is_new] = periods_.try_emplace({clock.undated_recording, in_utc, start});
    if (is_new) entry->second = {.clock = clock, .start_s = moment ? std::optional(to_seconds(start)) : std::nullopt};
    return entry->second;
  }

  Period& period_of(int recording, int frame) {
    const auto start_s = findings_.timeline(recording).start_s(frame);
    return period_at(clocks_[recording], start_s ? std::optional(to_micros(*start_s)) : std::nullopt);
  }

  void gather(int recording) {
    const Analysis& analysis = findings_.analysis(recording);
    ClockTime& time = times_[clocks_[recording]];
    for (int frame = 0; frame < analysis.observations.size(); ++frame) {
      const Span span = time_of(findings_.timeline(recording), frame);
      const TimeUse use = findings_.time_use(recording, {frame, frame + 1});
      extend(use.excluded.photos ? time.excluded : time.recorded, span);
      if (use.usable.photos) extend(time.usable, span);

      Period& period = period_of(recording, frame);
      period.photos += use.recorded.photos;
      period.untimed_photos += use.recorded.untimed;
      if (const Seconds gaze_s = findings_.looking().valid_s(recording, {frame, frame + 1})) {
        period.gaze_s = period.gaze_s.value_or(0) + *gaze_s;
      }
      if (analysis.recording.utc_offset_s && period.start_s) {
        zoned_days_.insert(day_of(period));
        zoned_days_.emplace(period.clock, rounded_down(span.end, kDayMicros));
      }
    }
  }

  void gather(const Profile& profile, const Encounter& encounter) {
    const int recording = encounter.recording;
    const Timeline& timeline = findings_.timeline(recording);
    ClockTime::Person& time = times_[clocks_[recording]].people[&profile];
    ++period_of(recording, encounter.frames.begin).people[&profile].encounters_begun;
    for (int frame = encounter.frames.begin; frame < encounter.frames.end; ++frame) {
      if (findings_.analysis(recording).observations[frame].condition == Condition::excluded) continue;
      extend(time.whole, time_of(timeline, frame));
      if (!timeline.end_s(frame)) ++period_of(recording, frame).people[&profile].untimed_photos;
      if (const auto looks = findings_.looking().at(profile.presence.person, recording, {frame, frame + 1})) {
        period_of(recording, frame).people[&profile].looks += looks;
      }
    }
    for (const int frame : encounter.seen) {
      extend(time.in_view, time_of(timeline, frame));
      ++period_of(recording, frame).people[&profile].photos_in_view;
    }
  }

  // Adds the time of some spans to a field of the periods that they lie in.
  template <class Field>
  void add(const CommonClock& clock, const Spans& spans, const Field& field) {
    for (auto [begin, end] : spans) {
      while (begin < end) {
        const std::int64_t stop = std::min(end, rounded_down(begin, step()) + step());
        std::invoke(field, period_at(clock, begin)) += to_seconds(stop - begin);
        begin = stop;
      }
    }
  }

  // Adds each moment of a list to one field, and its repeats to another. Returns the moments.
  template <class Field>
  Spans add_once(const CommonClock& clock, const Spans& list, const Field& field, const Field& overlap) {
    Spans set = covered(list);
    add(clock, set, field);
    Spans repeated;
    for (int times = 2; !(repeated = covered(list, times)).empty(); ++times) add(clock, repeated, overlap);
    return set;
  }

  void share_out(const CommonClock& clock, const ClockTime& time) {
    Spans companions, anyone_in_view;
    for (const auto& [profile, person] : time.people) {
      const auto their = [who = profile](double Attendance::* field) {
        return [=](Period& period) -> double& { return period.people[who].*field; };
      };
      const Spans whole = add_once(clock, person.whole, their(&Attendance::whole_s), their(&Attendance::overlap_s));
      add_once(clock, person.in_view, their(&Attendance::in_view_s), their(&Attendance::overlap_in_view_s));
      if (profile->presence.kind == Kind::companion) extend(companions, whole);
      if (is_company(profile->presence.kind)) extend(anyone_in_view, person.in_view);
    }
    const Spans recorded = add_once(clock, time.recorded, &Period::recorded_s, &Period::overlap_s);
    const Spans usable = covered(time.usable), seen = covered(anyone_in_view);
    const Spans in_company = covered(companions), group = covered(companions, 2), alone = without(usable, in_company);
    add(clock, without(covered(time.excluded), recorded), &Period::excluded_s);
    add(clock, usable, &Period::usable_s);
    add(clock, intersection(usable, group), &Period::group_s);
    add(clock, intersection(usable, without(in_company, group)), &Period::one_companion_s);
    add(clock, intersection(alone, seen), &Period::passers_by_s);
    add(clock, without(alone, seen), &Period::nobody_seen_s);
  }

  void add_idle_epochs() {
    std::map<Day, Span> days;
    for (const auto& [key, period] : periods_) {
      if (!period.start_s) continue;
      const std::int64_t start = to_micros(*period.start_s);
      days.try_emplace(day_of(period), start).first->second.end = start;
    }
    for (const auto& [day, span] : days) {
      for (std::int64_t start = span.begin; start < span.end; start += step()) period_at(day.first, start);
    }
  }

  const Findings& findings_;
  std::vector<CommonClock> clocks_;
  std::optional<std::int64_t> epoch_;
  std::map<CommonClock, ClockTime> times_;
  std::map<std::tuple<std::optional<int>, std::int64_t, std::int64_t>, Period> periods_;
  std::set<Day> zoned_days_;
};

}  // namespace

std::vector<Period> days_of(const Findings& findings) { return PeriodCutter(findings, {}).cut(); }

std::vector<Period> epochs_of(const Findings& findings, int length_s) {
  return PeriodCutter(findings, length_s * kMicrosPerSecond).cut();
}

}  // namespace egotrack
