#pragma once

#include <optional>

#include "egotrack/jobs/follow.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// Where following begins.
struct Start {
  Sighting sighting;                 // A face or a body.
  std::optional<double> similarity;  // To the photo, if there is one.
};

// The frame at the time asked for, or the first. Throws UsageError past the video's end.
int frame_at(const FollowRequest& request, const Recording& recording);

// The part of the box that is in the picture. Throws UsageError, with the picture's size, if there is none to speak of.
Box box_within(const Box& box, cv::Size picture);

// Tells by the detectors, or else by its shape, whether the box holds a face or a body.
Start start_from_box(const Box& box, int frame, const FrameSource& frames, const ModelSet& models);

// Finds the person in the photo, and then in the video. Throws Error if either fails.
Start start_from_photo(const FollowRequest& request, const Recording& recording, const FrameSource& frames,
                       const ModelSet& models, const Progress& progress);

}  // namespace egotrack
