#pragma once

#include <memory>

#include "egotrack/matching/deep_matcher.h"
#include "egotrack/matching/trace_back.h"

namespace egotrack {

// A back end builds pyramids and traces their peaks. Checking queries and turning traces into peaks are done for it.
class BackEnd : public DeepMatcher {
 public:
  std::vector<std::vector<Peak>> search(const Descriptor& picture, std::span<const Query> queries) const final;

 private:
  // There is at least one query, and all have seeds of the pyramid's side.
  virtual std::vector<std::vector<Trace>> trace(const Descriptor& picture, const Pyramid& pyramid,
                                                std::span<const Query> queries) const = 0;
};

std::unique_ptr<DeepMatcher> make_cpu_matcher();
std::unique_ptr<DeepMatcher> make_cuda_matcher();

}  // namespace egotrack
