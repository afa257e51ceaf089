// The CPU time of reading a video: video_bench VIDEO FRAMES LONG_SIDE

#include <cstdio>
#include <ctime>
#include <exception>
#include <functional>
#include <opencv2/core/utility.hpp>
#include <string>

#include "egotrack/media/video.h"
#include "egotrack/media/video_source.h"

namespace {

void measure(const char* what, int frames, const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  std::printf("%-32s %7.3f ms a frame\n", what, 1000.0 * (std::clock() - start) / CLOCKS_PER_SEC / frames);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: video_bench VIDEO FRAMES LONG_SIDE");
  cv::setNumThreads(1);
  const egotrack::VideoSource source(argv[1]);
  const int frames = std::min(std::stoi(argv[2]), source.frame_count()), long_side = std::stoi(argv[3]);

  measure("scan", source.frame_count(), [&] { egotrack::scan_video(argv[1]); });
  for (const int step : {1, 3, 6})
    measure(("read one in " + std::to_string(step)).c_str(), frames, [&] {
      for (int frame = 0; frame < frames; frame += step) source.read(frame, long_side);
    });
  measure("conversion alone, colour", frames, [&] {
    for (int time = 0; time < frames; ++time) source.read(0, long_side);
  });
  measure("conversion alone, grey", frames, [&] {
    for (int time = 0; time < frames; ++time) source.read_grey(0, long_side);
  });
  measure("read backwards", frames, [&] {
    for (int frame = frames - 1; frame >= 0; --frame) source.read(frame, long_side);
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
