#include "egotrack/matching/deep_matcher.h"

namespace egotrack {

WindowGrid window_grid(int picture_width, int picture_height, int seed_side) {
  const int step = seed_side / 4;
  return {picture_width / step + 1, picture_height / step + 1, step};
}

}  // namespace egotrack
