#pragma once

#include <vector>

#include "egotrack/people/corrections.h"

namespace egotrack {

// What is worth asking the user, the most valuable first. docs/decisions.md has the method.
std::vector<Question> find_questions(const Corrections& study);

Edit edit_for(const Question& question, bool yes);

}  // namespace egotrack
