#pragma once

#include <span>
#include <vector>

#include "egotrack/jobs/observe_video.h"
#include "egotrack/jobs/observer.h"
#include "egotrack/jobs/track_inputs.h"

namespace egotrack {

// Some frames of one input, rising.
struct FramesToObserve {
  const Input* input = nullptr;
  std::vector<int> frames;
};

// Each is there if the work has a recording of its kind.
struct Observers {
  const Observer* photos = nullptr;
  const VideoObserver* videos = nullptr;
};

// Takes a chunk of observed frames, in order and from one thread at a time.
using KeepChunk = std::function<void(const Input& input, std::vector<ObservedFrame> chunk)>;

// Pass 1. Chunks are fixed by frame number, so neither the thread count nor a stop changes what is observed.
void observe_frames(std::span<const FramesToObserve> work, const Observers& observers, const KeepChunk& keep,
                    const Progress& progress);

}  // namespace egotrack
