#pragma once

#include <vector>

#include "egotrack/core/video_parts.h"
#include "egotrack/study/study.h"

namespace egotrack {

// The files of a video or a time-lapse, each with the times that a player shows. The footage need not be plugged in,
// except for a time-lapse that an older version tracked: that throws Error if it is gone.
std::vector<PlayedFile> played_files(const Study& study, RecordingId id);

// Saves the times that the frames' own would not give. It reads the files, so call it when they are tracked.
void keep_played_times(Study& study, RecordingId id, const Recording& recording);

}  // namespace egotrack
