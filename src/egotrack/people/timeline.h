#pragma once

#include <optional>
#include <vector>

#include "egotrack/core/analysis.h"

namespace egotrack {

// A length of time. It is empty when unknown, which is not zero.
using Seconds = std::optional<double>;

// How much time each frame of a recording stands for.
class Timeline {
 public:
  explicit Timeline(const Analysis& analysis);
};

}  // namespace egotrack
