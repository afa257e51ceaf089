#include "egotrack/output/shown_photos.h"

#include "egotrack/output/spread.h"

namespace egotrack {

std::vector<int> shown_photos(const Analysis& analysis, Event event) {
  constexpr int kPhotos = 3;
  std::vector<int> usable, unusable;
  for (int frame = event.begin; frame < event.end; ++frame) {
    const Condition condition = analysis.observations[frame].condition;
    if (condition == Condition::usable) usable.push_back(frame);
    if (condition == Condition::unusable) unusable.push_back(frame);
  }
  return spread(usable.empty() ? unusable : usable, kPhotos);
}

}  // namespace egotrack
