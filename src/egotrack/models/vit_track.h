#pragma once

#include <opencv2/core/mat.hpp>

#include "egotrack/core/box.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/models/model_set.h"
#include "egotrack/models/network.h"

namespace egotrack {

// VitTrack, a small transformer that finds a pattern again near where it was. Safe to call from several threads. Each
// call runs on the caller's thread alone.
class VitTrack {
 public:
  // The width of the square that is searched, in sides of the target's box. The network was trained on the wide one.
  // The narrow one is its middle, and takes 60 % of the time.
  enum class Reach { narrow = 3, wide = 4 };

  // What a target looks like.
  struct Pattern {
    cv::Mat tensor;
  };

  struct Match {
    Box box;
    float confidence = 0;  // About 0.6 on the target, and often as high on someone else.
  };

  VitTrack(const ModelSet& models, Reach reach);

  static Pattern pattern_of(const Picture& picture, const Box& target);

  // The best place about `expected`, with a preference for the nearer ones.
  Match find(const Picture& picture, const Pattern& pattern, const Box& expected) const;

 private:
  int cells_;  // Across the square that is searched.
  Network network_;
};

}  // namespace egotrack
