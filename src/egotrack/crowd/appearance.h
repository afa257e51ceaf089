#pragma once

#include <span>
#include <vector>

#include "egotrack/crowd/tracklets.h"

namespace egotrack::crowd {

// The embeddings of one part of one person, summed.
class Appearance {
 public:
  Appearance() = default;
  Appearance(const Clip& clip, BodyPart part, std::span<const Hit> hits);

  void absorb(const Appearance& other);

  bool empty() const { return sum_.empty(); }
  // About the number of clean crops that it is worth.
  double weight() const { return weight_; }

  friend double similarity(const Appearance& a, const Appearance& b);

 private:
  std::vector<float> sum_;
  double weight_ = 0, length_ = 0;
};

// What the similarity of two appearances says about their being one person's.
class AppearanceScale {
 public:
  static AppearanceScale of_faces();
  // Each embedder and each scene has a scale of its own. It is learnt from the tracklets, which are in order of their
  // first frames: two in one frame are two people.
  static AppearanceScale of_bodies(const Clip& clip, std::span<const Tracklet> tracklets);

  // 0 if either is empty.
  double log_odds(const Appearance& a, const Appearance& b) const;

 private:
  AppearanceScale(double even, double step) : even_(even), step_(step) {}

  double even_;  // The similarity that says nothing either way,
  double step_;  // and the rise that adds 1 to the log-odds of two well-known appearances.
};

}  // namespace egotrack::crowd
