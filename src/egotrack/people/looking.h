#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/gaze.h"
#include "egotrack/core/person.h"
#include "egotrack/people/encounters.h"

namespace egotrack {

// How far outside a box a gaze still counts, as a share of the picture's long side. It is about 1.5 degrees in a scene
// camera, which is the error that the makers of eye trackers state.
inline constexpr double kGazeMargin = 0.015;

// The wearer's gaze in some frames, with regard to one person. Each time is a part of the one before.
struct Looks {
  double valid_s = 0;  // In which it is known where the wearer looked.
  double at_person_s = 0, at_face_s = 0;
};

// A sum is empty only if all its parts are.
inline void operator+=(std::optional<Looks>& sum, const std::optional<Looks>& more) {
  if (!more) return;
  const Looks before = sum.value_or(Looks{});
  sum = {before.valid_s + more->valid_s, before.at_person_s + more->at_person_s, before.at_face_s + more->at_face_s};
}

// Whom the wearer looked at. A moment of gaze goes to one person at most.
class Looking {
 public:
  using GazeOf = std::function<Gaze(int recording)>;

  // `gaze_of` is asked once for each recording. Without it, none has gaze.
  Looking(std::span<const Analysis> analyses, std::span<const Person> persons, const GazeOf& gaze_of);

  // Whether any recording has gaze.
  bool has_gaze() const { return !valid_before_s_.empty(); }

  // All three are empty where there is no valid gaze, which is not the same as not looking.
  std::optional<double> valid_s(int recording, FrameRange frames) const;
  std::optional<Looks> at(int person, int recording, FrameRange frames) const;
  std::optional<Looks> at(const Presence& presence) const;  // Over all their encounters.

 private:
  struct Hit {
    int frame = 0;
    float at_person_s = 0, at_face_s = 0;
  };

  void add(int recording, const Analysis& analysis, std::span<const Person> persons, const Gaze& gaze);

  std::map<int, std::vector<double>> valid_before_s_;     // By recording, then frame.
  std::map<std::pair<int, int>, std::vector<Hit>> hits_;  // By person and recording, in frame order.
};

}  // namespace egotrack
