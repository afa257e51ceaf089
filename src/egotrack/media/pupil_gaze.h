#pragma once

#include <span>
#include <string>

#include "egotrack/core/gaze.h"
#include "egotrack/core/recording.h"
#include "egotrack/media/picture_shape.h"
#include "egotrack/media/pupil_folder.h"

namespace egotrack::pupil {

// A sample stands for the time until the next, up to this, so that a gap adds nothing.
inline constexpr Nanoseconds kLongestSample = 50'000'000;
// Where the scene camera dropped frames, a picture says nothing of gaze that is further from it than this.
inline constexpr Nanoseconds kFurthestFromFrame = 250'000'000;

// Those of the folder's gaze_files(), in time order and in shares of the picture. Throws Error.
std::vector<GazeSample> read_gaze_samples(const Folder& folder, const PictureShape& picture);

// Gives each valid sample to the frame that is nearest in time. Both are in time order, and the samples in shares of
// the picture. The video reaches half its usual interval beyond its first and last frame.
Gaze gaze_by_frame(std::span<const GazeSample> samples, std::span<const Nanoseconds> frame_times);

struct FoundGaze {
  Gaze gaze;
  std::string notice;  // Why there is none, or why it is doubtful.
};

// The gaze in a recording whose files are among the folder's scene videos, from its gaze_files(). A file that is
// damaged gives a notice, and no gaze.
FoundGaze read_gaze(const Folder& folder, const Recording& recording);

}  // namespace egotrack::pupil
