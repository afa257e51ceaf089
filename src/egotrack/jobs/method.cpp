#include "egotrack/jobs/method.h"

#include "egotrack/bags/deep_seed_matcher.h"
#include "egotrack/bags/face_matcher.h"

namespace egotrack {

EbotOptions default_ebot_options(Method method) {
  if (method == Method::ebot) return DeepSeedMatcher::default_options;
  return {};
}

std::unique_ptr<Matcher> make_matcher(Method method, const FrameSource& frames,
                                      std::span<const Observation> observations, const EbotOptions& options,
                                      Device device) {
  if (method == Method::ebot) return std::make_unique<DeepSeedMatcher>(frames, observations, options, device);
  return std::make_unique<FaceMatcher>(observations);
}

}  // namespace egotrack
