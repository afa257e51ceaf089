#pragma once

#include <memory>

#include "egotrack/media/ffmpeg.h"
#include "egotrack/media/video_planes.h"

class ISVCEncoder;

namespace egotrack {

// The largest size of this shape, up to its own, that H.264 can hold.
cv::Size encodable_size(cv::Size size);

// H.264 at a constant quality, by OpenH264. FFmpeg's door to that library cannot switch off its background detection,
// which freezes whatever changes little and so holds the picture near 37 dB at any bit rate.
class VideoEncoder {
 public:
  // Takes the size, which must be even, the colour tags and the pixels' shape from `stream`, and fills in the rest.
  VideoEncoder(AVCodecParameters& stream, double frames_per_s);

  // One frame gives one packet, without times.
  av::Packet encode(const Planes& planes);

 private:
  std::unique_ptr<ISVCEncoder, void (*)(ISVCEncoder*)> encoder_;
};

}  // namespace egotrack
