#pragma once

#include <optional>
#include <span>
#include <vector>

#include "egotrack/core/analysis.h"

namespace egotrack {

// A recording with no date is taken for a day of its own.
int day_of(const Analysis& analysis, int recording, const Track& track);

// What one or more tracks say about how a person looks.
class Likeness {
 public:
  Likeness(const Analysis& analysis, int recording, const Track& track);

  void absorb(const Likeness& other);

  // Of length 1. Empty if none of the faces was embedded.
  std::span<const float> direction() const { return direction_; }

  friend double face_similarity(const Likeness& a, const Likeness& b);
  // Both were seen well and are not alike, so no likeness of their clothes makes them one.
  friend bool are_two_faces(const Likeness& a, const Likeness& b);
  // How far the evidence that the two are one person is above what joining them needs, in units of face_similarity().
  friend double margin(const Likeness& a, const Likeness& b);

 private:
  std::vector<float> direction_;
  double length_ = 0;  // Of the tracks' weighted sum, of which direction_ is the direction.
  double weight_ = 0;
  double quality_ = 0;  // Of the best face.

  std::optional<int> day_;  // Empty once the tracks span two.
  Point hue_sum_;           // Of the clothes, in the photos that show them.
  int hues_ = 0;
};

}  // namespace egotrack
