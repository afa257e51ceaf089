#pragma once

#include <optional>
#include <vector>

#include "egotrack/core/recording.h"

namespace egotrack {

// A length of time. It is empty when unknown, which is not zero.
using Seconds = std::optional<double>;

// Some frames, and the time that they stand for.
struct Tally {
  int photos = 0;
  int untimed = 0;     // Photos that stand for an unknown time.
  double timed_s = 0;  // What the others stand for.

  // Unknown when there are photos and none is timed. A lower bound when only some are.
  Seconds seconds() const { return photos > 0 && untimed == photos ? Seconds{} : timed_s; }

  Tally& operator+=(const Tally& other) {
    photos += other.photos;
    untimed += other.untimed;
    timed_s += other.timed_s;
    return *this;
  }
};

// How photos become minutes: each stands for the time until the next, and a pause adds nothing.
class Timeline {
 public:
  explicit Timeline(const Recording& recording);

  // When the frame was taken. Unknown in a recording that has no times.
  std::optional<double> start_s(int frame) const { return frames_[frame].start_s; }
  // When the time that it stands for is over. Unknown as well where the camera's pace is, as with a single photo.
  std::optional<double> end_s(int frame) const;

  Tally tally(int frame) const;
  Tally tally(FrameRange frames) const;

  Seconds usual_interval_s() const { return usual_interval_s_; }
  // The first frame after each stretch in which the camera took no photos.
  const std::vector<int>& pauses() const { return pauses_; }

 private:
  struct Slot {
    std::optional<double> start_s;
    Seconds length_s;
  };

  std::vector<Slot> frames_;
  Seconds usual_interval_s_;
  std::vector<int> pauses_;
};

}  // namespace egotrack
