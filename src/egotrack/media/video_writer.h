#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/core/progress.h"
#include "egotrack/core/recording.h"
#include "egotrack/media/video_planes.h"

namespace egotrack {

// Both writers make H.264 in the container that the output's name asks for: .mp4, .m4v, .mov or .mkv. The file appears
// whole or not at all.

// One frame on its way from the input to the output.
struct VideoFrame {
  int number = 0;      // Among the recording's.
  Planes planes;       // Upright. Change them in place.
  cv::Size full_size;  // What boxes are measured in. The planes' size differs if pixels are not square, or too many.

  // The same place in pixels of `planes.luma`. It is not clipped.
  Box in_luma(const Box& box) const {
    const double x = 1.0 * planes.luma.cols / full_size.width, y = 1.0 * planes.luma.rows / full_size.height;
    return {box.left * x, box.top * y, box.width * x, box.height * y};
  }
};

struct RewriteOptions {
  std::vector<FrameRange> left_out;  // Cut out, with their sound. What follows moves up.
  bool sound = true;
};

struct WrittenVideo {
  int frames = 0;
  double duration_s = 0;
  bool sound = false;
  std::vector<std::string> notices;  // Sentences for the user: what was tone-mapped, padded, reduced or lost.
};

// Throws UsageError if a video cannot have this name. The writers check it too; call it before any long work.
void check_video_name(const std::filesystem::path& output);

// Copies a video through `edit`, which gets every frame that is kept: in order, and one at a time. Timestamps, colour
// tags, the time of capture and the sound are kept, and nothing else: no thumbnail, data stream, location or telemetry.
// A frame that cannot be decoded is left out, with a notice. Throws UsageError if `output` is `input`.
// The files of a recording become one video, end to end, and each frame is turned as it says.
WrittenVideo rewrite_video(const Recording& input, const std::filesystem::path& output,
                           const std::function<void(VideoFrame&)>& edit, const RewriteOptions& options = {},
                           const Progress& progress = no_progress);

// Makes a silent video of `count` pictures of one size, in the default coding. `picture` is called in order, one at a
// time.
WrittenVideo write_video(const std::filesystem::path& output, int count, double frames_per_s,
                         const std::function<Planes(int frame)>& picture, const Progress& progress = no_progress);

// The same from 8-bit BGR.
inline WrittenVideo write_video(const std::filesystem::path& output, int count, double frames_per_s,
                                const std::function<cv::Mat(int frame)>& picture) {
  return write_video(output, count, frames_per_s, [&](int frame) { return to_planes(picture(frame)); });
}

}  // namespace egotrack
