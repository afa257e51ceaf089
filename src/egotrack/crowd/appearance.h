#pragma once

#include <array>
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
  const std::vector<float>& sum() const { return sum_; }
  // About the number of clean crops that it is worth.
  double weight() const { return weight_; }

  friend double similarity(const Appearance& a, const Appearance& b);

 private:
  std::vector<float> sum_;
  double weight_ = 0, length_ = 0;
};

// How alike the bodies of two people are. That depends on the embedder and the scene, so it is learnt from people who
// are seen together.
class Strangers {
 public:
  Strangers();

  void add(const Appearance& a, const Appearance& b);
  double level() const { return sum_ / pairs_; }

 private:
  double sum_, pairs_;
};

// What the similarity of two appearances says about their being one person's.
class AppearanceScale {
 public:
  static AppearanceScale of_faces();
  // The tracklets are in order of their first frames.
  static AppearanceScale of_bodies(const Clip& clip, std::span<const Tracklet> tracklets);

  // 0 if either is empty.
  double log_odds(const Appearance& a, const Appearance& b) const;

 private:
  AppearanceScale(double even, double step) : even_(even), step_(step) {}

  double even_;  // The similarity that says nothing either way,
  double step_;  // and the rise that adds 1 to the log-odds of two well-known appearances.
};

using AppearanceScales = std::array<AppearanceScale, 2>;  // By part.

}  // namespace egotrack::crowd
