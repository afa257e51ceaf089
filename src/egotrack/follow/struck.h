#pragma once

#include <memory>

#include "egotrack/follow/learners.h"

namespace egotrack {

// STRUCK: a kernel SVM that learns to rank the target's box above those around it.
std::unique_ptr<Learner> make_struck(const LearnerSetup& setup);

}  // namespace egotrack
