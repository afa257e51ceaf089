#include "egotrack/jobs/method.h"

#include "egotrack/bags/deep_seed_matcher.h"
#include "egotrack/bags/face_tracking.h"

namespace egotrack {

EbotOptions default_ebot_options(Method method) {
  return method == Method::ebot ? DeepSeedMatcher::kDefaultOptions : face_options();
}

// The bundled detector finds little more at a second look, and takes long over it. It leaves deep matching more to
// find.
Means default_means(const ModelSet& models) {
  const bool bundled = models.kind == ModelSet::Kind::bundled;
  return {.detect_again = !bundled, .match_deeply = bundled};
}

}  // namespace egotrack
