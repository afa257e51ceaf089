#pragma once

#include <memory>

#include "egotrack/follow/learners.h"

namespace egotrack {

// Whether the set has the networks that the neural learner needs.
bool suits_neural(const ModelSet& models);

// VitTrack, checked against a memory of the target's clothes and face. Throws Error if the models do not suit it.
std::unique_ptr<Learner> make_neural(const LearnerSetup& setup);

}  // namespace egotrack
