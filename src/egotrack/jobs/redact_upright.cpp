#include "egotrack/jobs/redact_upright.h"

#include <algorithm>

#include "egotrack/core/turns.h"
#include "egotrack/jobs/upright_look.h"
#include "egotrack/redact/survey.h"

namespace egotrack::redaction {
namespace {

// A clue is the best of many views, so it scores higher than the detector would. One from a turned view is no sign that
// the frame is upright, but a good place to look.
Observation as_observation(const Moment& moment) {
  Observation seen{.condition = moment.condition};
  for (const Clue& clue : moment.clues)
    seen.faces.push_back({.box = clue.box, .score = clue.turned ? std::min(clue.score, 0.87F) : clue.score - 0.02F});
  return seen;
}

std::vector<int> turns_of(const Recording& recording, std::span<const Moment> moments, const ModelSet& models,
                          const Progress& progress) {
  std::vector<Observation> seen(moments.size());
  std::ranges::transform(moments, seen.begin(), as_observation);
  const bool video = recording.medium == Medium::video;
  std::unique_ptr<FaceDetector> faces;
  std::optional<BodyDetector> bodies;
  const auto open_detectors = [&] {
    faces = load_face_detector(models);
    if (video && models.finds_bodies()) bodies.emplace(models);
    return TurnDetectors{faces.get(), bodies ? &*bodies : nullptr};
  };
  return find_turns({recording, seen, look_into(recording, open_detectors), video ? 2 : 16}, progress);
}

// Where the camera is being turned, neither way is sure, so a few seconds on each side are searched too.
std::vector<bool> far_from_turn(int turn, std::span<const int> turns, std::span<const Moment> moments) {
  constexpr double kMarginS = 3;
  const int count = turns.size();
  std::vector<bool> far(count, true);
  for (const int step : {1, -1}) {
    std::optional<double> turned_s;
    for (int frame = step > 0 ? 0 : count - 1; 0 <= frame && frame < count; frame += step) {
      if (turns[frame] == turn) turned_s = moments[frame].time_s;
      const bool near = turned_s && std::abs(moments[frame].time_s - *turned_s) <= kMarginS;
      if (near && moments[frame].condition == Condition::usable) far[frame] = false;
    }
  }
  return far;
}

}  // namespace

int add_upright_clues(const Recording& recording, std::span<Moment> moments, const ModelSet& models,
                      const ClueFinder& finder, const Progress& progress) {
  const std::vector<int> turns = turns_of(recording, moments, models, progress);
  for (const int turn : {90, 180, 270}) {
    if (std::ranges::count(turns, turn) == 0) continue;
    Recording upright = recording;
    for (Frame& frame : upright.frames) frame.turn = (frame.turn + turn) % 360;
    for (auto moment = moments.begin();
         const Moment& turned : survey(upright, far_from_turn(turn, turns, moments), finder, progress)) {
      for (Clue clue : turned.clues) {
        clue.box = turned_box(clue.box, turned.size.width, turned.size.height, 360 - turn);
        moment->clues.push_back(clue);
      }
      ++moment;
    }
  }
  return turns.size() - std::ranges::count(turns, 0);
}

}  // namespace egotrack::redaction
