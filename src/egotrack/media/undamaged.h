#pragma once

#include <optional>

#include "egotrack/core/errors.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// FrameSource::read(), for a caller who passes over a damaged frame.
inline std::optional<Picture> undamaged(const FrameSource& frames, int frame, int long_side) {
  try {
    return frames.read(frame, long_side);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace egotrack
