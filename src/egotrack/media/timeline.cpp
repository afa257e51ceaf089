#include "egotrack/media/timeline.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

using Photos = std::span<const TimeClues>;
using Frames = std::vector<Frame>;  // One for each photo, in the same order. A source of `none` means not yet timed.

constexpr double kClockAgreementS = 5;  // Two clocks of one camera differ by this much at most, zones aside.
constexpr double kMinIntervalS = 1;     // Files written faster than this were copied or unpacked, not taken.
constexpr double kMaxStrayS = 3600;     // How far outside a recording a doubtful time may lie and be believed.
constexpr double kMaxIntervalS = 300;   // A longer wait for the next photo is a pause.

bool is_timed(const Frame& frame) { return frame.time_source != TimeSource::none; }

void set_time(Frame& frame, double time_s, TimeSource source) {
  frame.time_s = time_s;
  frame.time_source = source;
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// What turns another clock's time into that of the timed frames, if most photos that have both agree on it.
// Names are often in UTC where EXIF is local, and file times are in the computer's zone.
std::optional<double> shift_onto(const Frames& frames, Photos photos, std::optional<double> TimeClues::* clock) {
  std::vector<double> shifts;
  for (std::size_t i = 0; i < photos.size(); ++i)
    if (is_timed(frames[i]) && photos[i].*clock) shifts.push_back(frames[i].time_s - *(photos[i].*clock));
  if (shifts.size() < 3) return std::nullopt;
  const double shift = median(shifts);
  const auto agreeing =
      std::ranges::count_if(shifts, [&](double s) { return std::abs(s - shift) <= kClockAgreementS; });
  return 2 * agreeing > shifts.size() ? std::optional(shift) : std::nullopt;
}

// Whether EXIF repeats a few times where the names move on, as it does after a clock has stopped or an import has
// stamped the photos.
bool exif_is_stuck(Photos photos) {
  std::set<double> by_exif, by_name;
  for (const TimeClues& photo : photos) {
    if (!photo.exif.taken_s || !photo.name_s) continue;
    by_exif.insert(*photo.exif.taken_s);
    by_name.insert(*photo.name_s);
  }
  return 2 * by_exif.size() < by_name.size();
}

// Stays in the first photo's zone, so that a change of zone or of summer time neither reorders photos nor adds time.
class FirstZone {
 public:
  explicit FirstZone(Photos photos) {
    double first_utc_s = INFINITY;
    for (const TimeClues& photo : photos) {
      const Exif& exif = photo.exif;
      if (photo.log_s || !exif.taken_s || !exif.zone_s || *exif.taken_s - *exif.zone_s >= first_utc_s) continue;
      first_utc_s = *exif.taken_s - *exif.zone_s;
      offset_s_ = exif.zone_s;
    }
  }

  double of(double local_s, std::optional<double> zone_s) {
    if (!offset_s_) offset_s_ = zone_s;
    return local_s + (zone_s ? *offset_s_ - *zone_s : 0);
  }
  std::optional<double> offset_s() const { return offset_s_; }

 private:
  std::optional<double> offset_s_;
};

void time_by_log_or_exif(Photos photos, FirstZone& clock, Frames& frames) {
  const bool stuck = exif_is_stuck(photos);
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const Exif& exif = photos[i].exif;
    if (photos[i].log_s) {
      set_time(frames[i], *photos[i].log_s, TimeSource::log);
    } else if (exif.taken_s && !stuck) {
      set_time(frames[i], clock.of(*exif.taken_s, exif.zone_s), TimeSource::exif);
    }
  }
}

// Returns how many of the names were in UTC, and had no other photos to learn the zone from.
std::size_t time_by_name(Photos photos, const Zone& zone, FirstZone& clock, Frames& frames) {
  const std::optional<double> shift_s = shift_onto(frames, photos, &TimeClues::name_s);
  std::size_t in_utc = 0;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (is_timed(frames[i]) || !photos[i].name_s) continue;
    double time_s = *photos[i].name_s;
    if (photos[i].name_in_utc && !shift_s) {
      time_s = clock.of(time_s + zone.offset_s(time_s), zone.offset_s(time_s));
      ++in_utc;
    }
    set_time(frames[i], time_s + shift_s.value_or(0), TimeSource::name);
  }
  return in_utc;
}

// A clock that states no zone may still follow summer time. It did if two photos in a row lie an interval apart only
// once the change is counted. The photos after it are then put back on the clock before it.
void undo_clock_change(const Zone& zone, Frames& frames) {
  constexpr double kLargestChangeS = 3600;
  const auto is_interval = [](double gap_s) { return 0 <= gap_s && gap_s <= kMaxIntervalS; };
  std::optional<double> before_s;
  double change_s = 0;
  for (Frame& frame : frames) {
    if (!is_timed(frame)) continue;
    const double gap_s = frame.time_s - before_s.value_or(frame.time_s);
    if (gap_s > kLongPauseS) change_s = 0;
    if (!is_interval(gap_s) && std::abs(gap_s) <= kLargestChangeS + kMaxIntervalS) {
      const double offset_s = zone.offset_at_local_s(*before_s);
      const double step_s = zone.offset_s(*before_s - offset_s + kMaxIntervalS) - offset_s;
      if (is_interval(gap_s - step_s)) change_s = step_s;
    }
    before_s = frame.time_s;
    frame.time_s -= change_s;
  }
}

// Photos that tell only the time of day take the date of the dated photo before them, or else of the first.
void time_by_borrowed_date(Photos photos, Frames& frames) {
  double near_s = std::ranges::find_if(frames, is_timed)->time_s;
  const double shift = shift_onto(frames, photos, &TimeClues::time_of_day_s).value_or(0);
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (is_timed(frames[i])) near_s = frames[i].time_s;
    if (is_timed(frames[i]) || !photos[i].time_of_day_s) continue;
    const double time_s = near_s + std::remainder(*photos[i].time_of_day_s + shift - near_s, kSecondsPerDay);
    set_time(frames[i], time_s, TimeSource::name);
  }
}

std::vector<double> sorted_times(std::span<const Frame> frames) {
  std::vector<double> times;
  for (const Frame& frame : frames)
    if (is_timed(frame)) times.push_back(frame.time_s);
  std::ranges::sort(times);
  return times;
}

void time_by_time_of_day(Photos photos, Frames& frames) {
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (photos[i].time_of_day_s) set_time(frames[i], *photos[i].time_of_day_s, TimeSource::name);
    frames[i].time_s = std::fmod(frames[i].time_s, kSecondsPerDay);
  }

  // Photos on both sides of midnight are one evening, which began after the longest pause.
  const std::vector<double> times = sorted_times(frames);
  double longest_s = times.front() + kSecondsPerDay - times.back(), start_s = 0;
  if (longest_s > kMaxStrayS) return;
  for (std::size_t i = 1; i < times.size(); ++i)
    if (times[i] - times[i - 1] > longest_s) longest_s = times[i] - times[i - 1], start_s = times[i];
  for (Frame& frame : frames)
    if (frame.time_s < start_s) frame.time_s += kSecondsPerDay;
}

// EXIF's time of last change, or else the file's. Either may be when the photo was edited or copied.
Frame doubtful_time(const TimeClues& photo, double file_shift_s) {
  if (photo.exif.edited_s) return {photo.file, *photo.exif.edited_s, TimeSource::exif};
  if (photo.modified_s) return {photo.file, *photo.modified_s + file_shift_s, TimeSource::file};
  return {photo.file, 0, TimeSource::none};
}

void time_rest_doubtfully(Photos photos, Frames& frames) {
  const std::vector<double> times = sorted_times(frames);
  const double shift = shift_onto(frames, photos, &TimeClues::modified_s).value_or(0);
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const Frame guess = doubtful_time(photos[i], shift);
    const bool fits = times.front() - kMaxStrayS <= guess.time_s && guess.time_s <= times.back() + kMaxStrayS;
    if (!is_timed(frames[i]) && fits) frames[i] = guess;
  }
}

// Spreads each run of untimed photos between the two around it. Where those are far apart or one is missing, the run
// takes its neighbour's time, and so adds nothing to any duration.
void time_by_neighbours(Frames& frames) {
  for (auto run = std::ranges::find_if_not(frames, is_timed); run != frames.end();
       run = std::find_if_not(run, frames.end(), is_timed)) {
    const auto after = std::find_if(run, frames.end(), is_timed);
    double time_s = (run == frames.begin() ? after : run - 1)->time_s;
    double step_s = after == frames.end() ? 0 : (after->time_s - time_s) / (after - run + 1);
    if (step_s < 0 || step_s > kMaxIntervalS) step_s = 0;
    for (; run != after; ++run) set_time(*run, time_s += step_s, TimeSource::neighbours);
  }
}

Frames untimed(Photos photos) {
  Frames frames;
  for (const TimeClues& photo : photos) frames.push_back({photo.file, 0, TimeSource::none});
  return frames;
}

// For photos with no better clock.
Take time_doubtfully(Photos photos) {
  Frames frames;
  for (const TimeClues& photo : photos) frames.push_back(doubtful_time(photo, 0));
  if (!is_paced(frames)) return {{.dated = false, .frames = untimed(photos)}};
  time_by_neighbours(frames);
  return {{.frames = std::move(frames)}};
}

// A stated zone speaks for the photos within a day of it. One stray does not give its zone to years of others.
bool zone_holds_for_most(Photos photos, const Frames& frames) {
  std::set<double> zoned_s;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (photos[i].exif.zone_s && frames[i].time_source == TimeSource::exif) zoned_s.insert(frames[i].time_s);
  }
  int near = 0, far = 0;
  for (const Frame& frame : frames) {
    if (frame.time_source == TimeSource::neighbours) continue;
    const double time_s = frame.time_s;
    ++(zoned_s.lower_bound(time_s - kSecondsPerDay) != zoned_s.upper_bound(time_s + kSecondsPerDay) ? near : far);
  }
  return near > far;
}

}  // namespace

bool is_paced(std::span<const Frame> frames) {
  const std::vector<double> times = sorted_times(frames);
  if (times.size() < 2) return times.size() == 1;
  std::size_t slow = 0;
  for (std::size_t i = 1; i < times.size(); ++i) slow += times[i] - times[i - 1] >= kMinIntervalS;
  return 2 * slow >= times.size();
}

Take time_photos(std::span<const TimeClues> photos, const Zone& zone, Doubtful doubtful) {
  Frames frames = untimed(photos);
  FirstZone clock(photos);
  time_by_log_or_exif(photos, clock, frames);
  const std::size_t in_utc = time_by_name(photos, zone, clock, frames);
  if (!clock.offset_s()) undo_clock_change(zone, frames);

  std::size_t dated = 0, undated = 0;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    dated += is_timed(frames[i]);
    undated += !is_timed(frames[i]) && photos[i].time_of_day_s;
  }
  // Under a tenth of the photos are strays, and their clock says nothing of the rest.
  if (10 * (dated + undated) < photos.size() || photos.empty())
    return doubtful == Doubtful::believed ? time_doubtfully(photos) : Take{{.dated = false, .frames = untimed(photos)}};

  if (undated > dated) {
    time_by_time_of_day(photos, frames);
    time_by_neighbours(frames);
    return {{.dated = false, .frames = std::move(frames)}};
  }
  time_by_borrowed_date(photos, frames);
  time_rest_doubtfully(photos, frames);
  time_by_neighbours(frames);

  Take take{.in_utc = 2 * in_utc > dated};
  if (take.in_utc) {
    for (Frame& frame : frames) frame.time_s -= *clock.offset_s();
  } else if (zone_holds_for_most(photos, frames)) {
    take.recording.utc_offset_s = clock.offset_s();
  }
  take.recording.frames = std::move(frames);
  return take;
}

}  // namespace egotrack
