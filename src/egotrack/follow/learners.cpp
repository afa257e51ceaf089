#include "egotrack/follow/learners.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"

// A learner is a file in this folder that defines make_<name>(), and its line here.
// clang-format off
#define EGOTRACK_LEARNERS(LEARNER) \
  LEARNER(neural) \
  LEARNER(meem)   \
  LEARNER(struck)
// clang-format on

#define EGOTRACK_DECLARED(name) std::unique_ptr<Learner> make_##name(const LearnerSetup&);
#define EGOTRACK_LISTED(name) {#name, make_##name},

namespace egotrack {

EGOTRACK_LEARNERS(EGOTRACK_DECLARED)

namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<Learner> (*make)(const LearnerSetup&);
};

const std::vector<Entry> kLearners = {EGOTRACK_LEARNERS(EGOTRACK_LISTED)};

}  // namespace

std::vector<std::string> learner_names() {
  std::vector<std::string> names(kLearners.size());
  std::ranges::transform(kLearners, names.begin(), &Entry::name);
  return names;
}

LearnerMaker learner_named(std::string_view name, const LearnerSetup& setup) {
  const auto entry = std::ranges::find(kLearners, name, &Entry::name);
  if (entry == kLearners.end()) throw UsageError(std::format("there is no learner called '{}'; see --help", name));
  return [make = entry->make, setup] { return make(setup); };
}

}  // namespace egotrack
