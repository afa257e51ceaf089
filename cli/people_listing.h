#pragma once

#include "command.h"
#include "egotrack/jobs/people.h"

namespace egotrack::cli {

Summary list_people(const StudyEditor& study);
Summary show_person(const StudyEditor& study, int number);
Summary list_decisions(const StudyEditor& study);
Summary list_questions(const StudyEditor& study, std::size_t most);
// What a decision has done, and the people whom it is about.
Summary tell_of(const DecisionEntry& decision, const StudyEditor& study);

}  // namespace egotrack::cli
