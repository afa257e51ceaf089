#include "egotrack/crowd/crop_chooser.h"

#include <algorithm>
#include <cmath>

namespace egotrack::crowd {
namespace {

// The wait for the next crop doubles with each one. A face costs four times what a body does.
struct Waits {
  double first_s, longest_s;
};
constexpr Waits kFaceWaits{0.8, 4}, kBodyWaits{0.25, 2};
constexpr double kMuchBetter = 1.5;  // A crop that is worth this many times the last does not wait.
constexpr double kLeastWorth = 0.1;
constexpr double kSmallestFace = 0.035;  // Of the picture's long side.
constexpr double kShownEveryS = 4;

}  // namespace

double crop_worth(const Observation& observation, BodyPart part, int index) {
  constexpr double kRivalScore = 0.3;
  const std::vector<Detection>& detections = detections_of(observation, part);
  const Detection& own = detections[index];
  if (part == kFace) {
    const bool large = own.box.side() >= kSmallestFace * std::max(observation.width, observation.height);
    return large ? own.score : 0;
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
    const Waits& waits = part_ == kFace ? kFaceWaits : kBodyWaits;
    const double wait_s = std::min(waits.first_s * std::exp2(history.crops - 1), waits.longest_s);
    if (time_s - history.cropped_s < wait_s && worth < kMuchBetter * history.worth) continue;
    const bool shown = history.crops == 0 || time_s - history.shown_s >= kShownEveryS;
    history = {history.hits, history.crops + 1, time_s, shown ? time_s : history.shown_s, worth};
    crops.push_back({index, shown, history.crops == 1});
  }
  return crops;
}

}  // namespace egotrack::crowd
