#pragma once

#include <string>

#include "egotrack/core/analysis.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/study/study.h"

namespace egotrack {

// A face as the report shows it.
std::string face_jpeg(const Picture& picture, const Box& face);

// The report's pictures that observing could not foresee: filled-in faces, and a few photos of each event.
TrackPictures take_pictures(const Analysis& analysis, const FrameSource& frames);

}  // namespace egotrack
