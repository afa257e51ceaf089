#pragma once

#include <span>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/core/recording.h"

namespace egotrack::crowd {

// Faces and bodies are followed apart, in the same way, and joined afterwards.
enum BodyPart { kFace, kBody };

inline const std::vector<Detection>& detections_of(const Observation& observation, BodyPart part) {
  return part == kFace ? observation.faces : observation.bodies;
}

// A look is a frame in which the part's detector ran.
inline bool is_look(const Observation& observation, BodyPart part) {
  return part == kFace ? observation.faces_sought : observation.bodies_sought;
}

inline Box picture_of(const Observation& observation) { return Box::whole(observation.width, observation.height); }

// A detection, by its frame and its index among that frame's faces or bodies.
struct Hit {
  int frame = 0, index = 0;
};

// The frames of a video, with what was observed in each.
struct Clip {
  std::span<const Frame> frames;
  std::span<const Observation> observations;

  int size() const { return std::ssize(observations); }
  double seconds(int from, int to) const { return frames[to].time_s - frames[from].time_s; }
  const Detection& at(BodyPart part, Hit hit) const { return detections_of(observations[hit.frame], part)[hit.index]; }

  // Of the background, forwards or backwards. It takes a step for each frame between the two.
  Motion motion(int from, int to) const {
    if (to < from) return motion(to, from).inverse();
    Motion whole;
    for (int frame = from + 1; frame <= to; ++frame) whole = whole.then(observations[frame].motion);
    return whole;
  }
};

}  // namespace egotrack::crowd
