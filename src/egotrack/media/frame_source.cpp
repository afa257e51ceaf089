#include "egotrack/media/frame_source.h"

#include "egotrack/media/photo_source.h"
#include "egotrack/media/video_source.h"

namespace egotrack {

std::unique_ptr<FrameSource> open_frames(const Recording& recording) {
  if (recording.medium == Medium::photos) return std::make_unique<PhotoSource>(recording);
  return std::make_unique<VideoSource>(recording);
}

}  // namespace egotrack
