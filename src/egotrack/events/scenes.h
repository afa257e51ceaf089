#pragma once

#include <span>
#include <vector>

#include "egotrack/core/recording.h"

namespace egotrack {

using Scene = std::span<const float>;

double squared_distance(Scene a, Scene b);

// The descriptors of consecutive frames, with running sums that give the statistics of any range in constant time.
// It refers to the descriptors, which must outlive it and have one length.
class Scenes {
 public:
  explicit Scenes(std::span<const Scene> scenes);

  int size() const { return static_cast<int>(scenes_.size()); }
  Scene operator[](int frame) const { return scenes_[frame]; }

  std::vector<float> mean(FrameRange range) const;

  // The sum of the squared distances from the range's mean.
  double scatter(FrameRange range) const;

  // How much of that scatter goes if the range is split before the frame `split`.
  double separation(FrameRange range, int split) const;

 private:
  const double* sum_before(int frame) const { return sums_.data() + frame * length_; }

  std::span<const Scene> scenes_;
  std::size_t length_;
  std::vector<double> sums_, squared_norm_sums_;
};

// The ranges that `boundaries`, in rising order, cut the frames from 0 to `end` into.
std::vector<FrameRange> ranges_between(std::span<const int> boundaries, int end);

}  // namespace egotrack
