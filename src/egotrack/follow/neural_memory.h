#pragma once

#include <vector>

#include "egotrack/core/box.h"

namespace egotrack {

// What the embedders made of one box.
struct Look {
  Box box;
  std::vector<float> clothes;
  std::vector<float> face;  // Empty where there was none, or it was not looked for.
  float face_quality = 0, clothes_quality = 0;
};

// A bounded set of embeddings. When it is full, it gives up the older of the two that are most alike, so it keeps the
// rare views and the recent ones. It never gives up the first.
class Gallery {
 public:
  explicit Gallery(int capacity) : capacity_(capacity) {}

  void add(const std::vector<float>& embedding, double time_s);
  int size() const { return entries_.size(); }

  // Of the entries up to that time. Empty if there are none.
  std::vector<float> mean(double until_s = HUGE_VAL) const;
  // The cosine with the nearest of them.
  double nearest(const std::vector<float>& embedding, double until_s = HUGE_VAL) const;
  // Halfway between that, which knows the rare views, and the cosine with the mean, which one wrong entry cannot
  // mislead.
  double match(const std::vector<float>& embedding, double until_s = HUGE_VAL) const;

 private:
  struct Entry {
    std::vector<float> embedding;
    double time_s;
  };
  int capacity_;
  std::vector<Entry> entries_;
};

// The target's clothes and face, and the clothes of those who were seen beside it and so are someone else.
class TargetMemory {
 public:
  // About 1 for the target and 0 or less for a stranger. Both ends are measured on this footage, with these weights.
  // The target and a stranger or the background must have been remembered.
  double likeness(const Look& look) const;

  void remember(const Look& look, double time_s);
  void remember_stranger(const Look& look);
  // What is not the target, or probably not, shows how alike two things can be in this footage. It is no rival.
  void remember_background(const Look& look) { others_.add(look.clothes, 0); }

  bool knows_face() const { return faces_.size() > 0; }
  // Whether the target's face is known, and the look has none that is clear enough to compare.
  bool misses_face(const Look& look) const;
  int size() const { return clothes_.size() + faces_.size() + strangers_.size(); }

 private:
  double likeness_of_clothes(const Look& look) const;

  Gallery clothes_{40}, faces_{12}, strangers_{64};
  Gallery others_{24};      // Strangers and background.
  double usual_match_ = 0;  // Of the target's clothes with their own earlier looks.
  int matches_ = 0;
};

}  // namespace egotrack
