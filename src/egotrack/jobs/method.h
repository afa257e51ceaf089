#pragma once

#include <memory>
#include <span>

#include "egotrack/bags/matcher.h"
#include "egotrack/bags/options.h"
#include "egotrack/core/device.h"
#include "egotrack/core/observation.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// The matcher that the eBoT pipeline runs over.
enum class Method {
  faces,  // Face, hair, clothes and position.
  ebot,   // Deep matching alone, as in the paper. It recognises nobody from one event to the next.
};

// Whether the method needs embeddings in its observations, and links tracks by them.
inline bool recognises_faces(Method method) { return method == Method::faces; }

EbotOptions default_ebot_options(Method method);

// The matcher keeps references to `frames` and `observations`.
std::unique_ptr<Matcher> make_matcher(Method method, const FrameSource& frames,
                                      std::span<const Observation> observations, const EbotOptions& options,
                                      Device device);

}  // namespace egotrack
