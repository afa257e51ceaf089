#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "egotrack/follow/learner.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

struct LearnerSetup {
  std::function<ModelSet()> models;  // Called only by a learner that needs them.
  unsigned seed = 1;                 // Of a learner's random choices.
};

// Gives a learner that knows nothing yet, each time it is called.
using LearnerMaker = std::function<std::unique_ptr<Learner>()>;

std::vector<std::string> learner_names();

// Throws UsageError if there is none of that name.
LearnerMaker learner_named(std::string_view name, const LearnerSetup& setup);

}  // namespace egotrack
