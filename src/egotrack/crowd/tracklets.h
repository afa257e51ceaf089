#pragma once

#include <optional>
#include <vector>

#include "egotrack/crowd/clip.h"
#include "egotrack/crowd/course.h"

namespace egotrack::crowd {

// A weaker face is mostly a head turned away, which its body stands for better.
inline constexpr double kLeastFaceScore = 0.75;

// Tells from place alone which detections of one part follow on from which. Where two could be confused it gives
// neither a number, and leaves the question to appearance. For the same reason a number ends with each crossing.
class Associator {
 public:
  explicit Associator(BodyPart part) : part_(part) {}

  // Takes each frame in turn. Gives each of its detections the number of its tracklet, counted from 0, or none.
  std::vector<std::optional<int>> add(const Observation& observation, double time_s);

 private:
  struct Open {
    int number;
    Course course;
    int misses = 0;
    bool crowded = false;
  };

  BodyPart part_;
  std::vector<Open> open_;
  int numbers_ = 0;
  double time_s_ = 0;
};

// Detections of one part, in frame order, that are nearly surely one person's.
struct Tracklet {
  BodyPart part = kBody;
  std::vector<Hit> hits;

  int first() const { return hits.front().frame; }
  int last() const { return hits.back().frame; }
};

std::vector<Tracklet> find_tracklets(const Clip& clip, BodyPart part);

enum Direction { kBackwards = -1, kForwards = 1 };

// The course with which the hits end, when they are followed in this direction.
Course course_of(const Clip& clip, BodyPart part, std::span<const Hit> hits, Direction direction);

}  // namespace egotrack::crowd
