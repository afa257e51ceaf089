#pragma once

#include <span>
#include <vector>

#include "egotrack/jobs/observer.h"
#include "egotrack/jobs/track_inputs.h"

namespace egotrack {

// Some frames of one input, rising.
struct FramesToObserve {
  const Input* input = nullptr;
  std::vector<int> frames;
};

// Pass 1. Decodes each frame once, on all threads, and commits what is seen as it goes.
void observe_frames(std::span<const FramesToObserve> work, const Observer& observer, bool embeds, Study& study,
                    const Progress& progress);

}  // namespace egotrack
