#pragma once

#include <memory>

#include "egotrack/follow/learners.h"

namespace egotrack {

// Zhang, Ma and Sclaroff's MEEM: an online SVM, which is restored from its own snapshots when it has gone astray.
// docs/meem.md lists where this departs from their paper.
std::unique_ptr<Learner> make_meem(const LearnerSetup& setup);

}  // namespace egotrack
