#include "egotrack/jobs/method.h"

#include "egotrack/bags/face_matcher.h"

namespace egotrack {

EbotOptions default_ebot_options(Method /*method*/) { return {}; }

std::unique_ptr<Matcher> make_matcher(Method /*method*/, const FrameSource& /*frames*/,
                                      std::span<const Observation> observations, const EbotOptions& /*options*/,
                                      Device /*device*/) {
  return std::make_unique<FaceMatcher>(observations);
}

}  // namespace egotrack
