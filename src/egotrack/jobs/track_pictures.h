#pragma once

#include <string>

#include "egotrack/core/analysis.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/study/study.h"

namespace egotrack {

// As the pages show them. Of a body, that is the head and the chest.
std::string face_jpeg(const Picture& picture, const Box& face);
std::string body_jpeg(const Picture& picture, const Box& body);
std::string photo_jpeg(const Picture& picture, int long_side);

// The report's pictures that observing could not foresee: a few photos of each event and track, and sightings that
// have none yet.
TrackPictures take_pictures(const Analysis& analysis, const FrameSource& frames, const std::vector<int>& kept_photos);

}  // namespace egotrack
