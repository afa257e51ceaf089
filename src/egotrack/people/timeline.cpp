#include "egotrack/people/timeline.h"

#include <algorithm>

namespace egotrack {
namespace {

// Wearable cameras keep no strict pace and drop the odd photo, so a gap is a pause only beyond this many usual ones.
constexpr double kPauseIntervals = 5;
// However slow the camera, one photo says nothing about more time than this.
constexpr double kLongestIntervalS = 600;

// The frames that bear one time. Most clocks count whole seconds, and a camera can be faster than that.
struct Tick {
  double time_s = 0;
  FrameRange frames;
};

std::vector<Tick> ticks_of(const Recording& recording) {
  std::vector<Tick> ticks;
  for (int index = 0; const Frame& frame : recording.frames) {
    if (ticks.empty() || frame.time_s > ticks.back().time_s) ticks.push_back({frame.time_s, {index, index}});
    ticks.back().frames.end = ++index;
  }
  return ticks;
}

// The lower median, so that of one interval and one pause it is the interval.
Seconds usual_interval(const std::vector<Tick>& ticks) {
  std::vector<double> gaps_s;
  for (int next = 1; next < ticks.size(); ++next) {
    const double gap_s = ticks[next].time_s - ticks[next - 1].time_s;
    if (gap_s <= kLongestIntervalS) gaps_s.push_back(gap_s);
  }
  if (gaps_s.empty()) return {};
  const auto middle = gaps_s.begin() + (gaps_s.size() - 1) / 2;
  std::ranges::nth_element(gaps_s, middle);
  return *middle;
}

// A video of variable rate shows a frame until the next, however much longer than usual that is. But where an eye
// tracker logs the frames' times, a long gap means that its camera was off.
double longest_interval_s(const Recording& recording, Seconds usual_interval_s) {
  constexpr double kLongestDropoutS = 2;
  if (recording.medium != Medium::video)
    return std::min(kPauseIntervals * usual_interval_s.value_or(0), kLongestIntervalS);
  const bool logged = !recording.frames.empty() && recording.frames.front().time_source == TimeSource::log;
  return logged ? kLongestDropoutS : kLongestIntervalS;
}

}  // namespace

Timeline::Timeline(const Recording& recording) : frames_(recording.frames.size()) {
  if (!recording.timed()) return;
  const std::vector<Tick> ticks = ticks_of(recording);
  usual_interval_s_ = usual_interval(ticks);
  const double longest_s = longest_interval_s(recording, usual_interval_s_);

  for (int index = 0; index < ticks.size(); ++index) {
    const auto [time_s, frames] = ticks[index];
    Seconds length_s = usual_interval_s_;
    if (index + 1 < ticks.size()) {
      const double gap_s = ticks[index + 1].time_s - time_s;
      if (gap_s <= longest_s) {
        length_s = gap_s;
      } else {
        pauses_.push_back(frames.end);
      }
    }
    if (length_s) *length_s /= frames.size();
    for (int frame = frames.begin; frame < frames.end; ++frame) {
      frames_[frame] = {time_s + (frame - frames.begin) * length_s.value_or(0), length_s};
    }
  }
}

std::optional<double> Timeline::end_s(int frame) const {
  const auto& [start_s, length_s] = frames_[frame];
  if (!length_s) return {};
  return *start_s + *length_s;
}

Tally Timeline::tally(int frame) const {
  const Seconds length_s = frames_[frame].length_s;
  return {.photos = 1, .untimed = length_s ? 0 : 1, .timed_s = length_s.value_or(0)};
}

Tally Timeline::tally(FrameRange frames) const {
  Tally sum;
  for (int frame = frames.begin; frame < frames.end; ++frame) sum += tally(frame);
  return sum;
}

}  // namespace egotrack
