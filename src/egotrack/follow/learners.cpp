#include "egotrack/follow/learners.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/follow/meem.h"
#include "egotrack/follow/neural.h"
#include "egotrack/follow/struck.h"

namespace egotrack {
namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<Learner> (*make)(const LearnerSetup&);
};

const std::vector<Entry> kLearners = {{"neural", make_neural}, {"meem", make_meem}, {"struck", make_struck}};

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
