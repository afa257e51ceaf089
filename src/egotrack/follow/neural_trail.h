#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "egotrack/follow/learner.h"

namespace egotrack {

// The last few seconds of frames with the target's box in each, so that a later verdict can still change them.
class Trail {
 public:
  void add(const View& view);
  // Of the latest frame. The likeness is given if the memory recognised the box, which makes it a sure one.
  void set(const Box& box, std::optional<double> likeness = {});

  // The box of the frame before, where optical flow finds it in the latest, near `expected`. Empty if flow is unsure.
  std::optional<Box> last_box_by_flow(Point expected) const;

  // Takes back the sightings from that time on.
  void take_back(double since_s);
  // Takes back the sightings that strayed from the last sure one.
  void take_back_strays();

  // Follows a find in the latest frame backwards, for as long as `follow` gives a box, or until it joins the target's
  // own path. Gives its boxes, latest first, or nothing if it stood beside a better likeness and so is someone else.
  using Follow = std::function<Box(const View& view, const Box& expected)>;
  std::optional<std::vector<Box>> retrace(const Box& box, double likeness, const Follow& follow) const;
  // Makes those boxes the target's. If a short gap within the picture is left before them, the target was hidden
  // there, and the gap is bridged. Returns the time of the earliest frame that changed.
  double fill_in(const std::vector<Box>& path);

  // The latest box is being corrected. That error grew since the last sure box, so those between share it.
  void spread_correction(const Box& before, const Box& after);

  // What has changed in earlier frames since the last call.
  std::vector<Correction> take_corrections();

 private:
  struct Moment {
    View view;
    Box box;  // Empty where the target is absent.
    std::optional<double> likeness;
  };

  int latest() const { return std::ssize(moments_) - 1; }
  // The place in the trail of the last sure box before the latest frame, or -1.
  int last_sure() const;
  Box carried(const Box& box, int from, int to) const;
  bool bridge(int from, int to);
  void change(int at, const Box& box);

  std::deque<Moment> moments_;
  std::vector<Correction> corrections_;
};

}  // namespace egotrack
