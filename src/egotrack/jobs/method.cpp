#include "egotrack/jobs/method.h"

#include "egotrack/bags/deep_seed_matcher.h"
#include "egotrack/bags/face_tracking.h"

namespace egotrack {

EbotOptions default_ebot_options(Method method) {
  return method == Method::ebot ? DeepSeedMatcher::default_options : face_options();
}

}  // namespace egotrack
