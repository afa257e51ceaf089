#include "egotrack/crowd/crop_chooser.h"

#include <algorithm>
#include <cmath>

namespace egotrack::crowd {
namespace {

constexpr double kFirstWaitS = 0.25;  // It doubles with each crop,
constexpr double kLongestWaitS = 2;
constexpr double kMuchBetter = 1.5;  // unless one that is worth this much more comes along.
constexpr double kLeastWorth = 0.1;
constexpr double kFaceFirstWaitS = 0.8;
constexpr double kFaceLongestWaitS = 4;
constexpr double kSmallestFace = 0.035;  // Of the picture's long side.
constexpr double kShownEveryS = 4;

}  // namespace

double crop_worth(const Observation& observation, BodyPart part, int index) {
  constexpr double kRivalScore = 0.3;
  const std::vector<Detection>& detections = detections_of(observation, part);
  const Detection& own = detections[index];
  if (part == kFace) {
    const bool large = own.box.side() >= kSmallestFace * std::max(observation.width, observation.height);
    return large && own.score >= 0.7 ? own.score : 0;
  }
  double hidden = 0;
  for (const Detection& other : detections) {
    if (&other == &own || other.score < kRivalScore) continue;
    // Whoever stands lower in the picture is in front.
    const double share = intersection(own.box, other.box).area() / own.box.area();
    hidden = std::max(hidden, other.box.bottom() > own.box.bottom() - 0.03 * own.box.height ? share : share / 2);
  }
  return own.score * (1 - hidden);
}

std::vector<CropChooser::Crop> CropChooser::add(const Observation& observation, double time_s) {
  std::vector<Crop> crops;
  const auto numbers = associator_.add(observation, time_s);
  for (int index = 0; index < std::ssize(numbers); ++index) {
    if (!numbers[index]) continue;
    History& history = histories_[*numbers[index]];
    const double worth = crop_worth(observation, part_, index);
    if (++history.hits < 2 || worth < kLeastWorth) continue;
    const double wait_s = part_ == kFace ? std::min(kFaceFirstWaitS * std::exp2(history.crops - 1), kFaceLongestWaitS)
                                         : std::min(kFirstWaitS * std::exp2(history.crops - 1), kLongestWaitS);
    if (time_s - history.cropped_s < wait_s && worth < kMuchBetter * history.worth) continue;
    const bool shown = history.crops == 0 || time_s - history.shown_s >= kShownEveryS;
    history = {history.hits, history.crops + 1, time_s, shown ? time_s : history.shown_s, worth};
    crops.push_back({index, shown});
  }
  return crops;
}

}  // namespace egotrack::crowd
