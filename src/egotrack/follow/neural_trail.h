#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "egotrack/follow/learner.h"

namespace egotrack {

// The box that lies this share of the way from one to the other.
Box between(const Box& a, const Box& b, double share);

// The last few seconds of frames with the target's box in each, so that a later verdict can still change them.
class Trail {
 public:
  // Does nothing if this frame is already the latest.
  void add(const View& view);
  // Of the latest frame. A box is sure if the memory recognised it.
  void set(const Box& box, bool sure);

  // Takes back the sightings from that time on.
  void take_back(double since_s);
  // Takes back the sightings that strayed from the last sure one.
  void take_back_strays();

  // Follows the target backwards from the latest frame, for as long as `follow` finds it and no sure box is met. If a
  // short gap within the picture is then left, it was hidden there, and the gap is bridged.
  using Follow = std::function<Box(const View& view, const Box& expected)>;
  void fill_in(const Follow& follow);

  // The latest box has been corrected from `before`. That error grew since the last sure box, so those between share
  // it.
  void spread_correction(const Box& before);

  // What has changed in earlier frames since the last call.
  std::vector<Correction> take_corrections();

 private:
  struct Moment {
    View view;
    Box box;  // Empty where the target is absent.
    bool sure = false;
  };

  int latest() const { return std::ssize(moments_) - 1; }
  // The place in the trail of the last sure box before the latest frame, or -1.
  int last_sure() const;
  Box carried(int from, int to) const;
  void bridge(int from, int to);
  void change(int at, const Box& box);

  std::deque<Moment> moments_;
  std::vector<Correction> corrections_;
};

}  // namespace egotrack
