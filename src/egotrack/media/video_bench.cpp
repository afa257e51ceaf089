// The CPU time of reading a video's first frames, or of rewriting them and what that costs in fidelity:
//   video_bench VIDEO FRAMES LONG_SIDE
//   video_bench VIDEO FRAMES OUTPUT.mp4

#include <tbb/global_control.h>

#include <climits>
#include <cstdio>
#include <ctime>
#include <exception>
#include <functional>
#include <opencv2/core.hpp>
#include <string>

#include "egotrack/media/video.h"
#include "egotrack/media/video_source.h"
#include "egotrack/media/video_writer.h"

namespace {

void measure(const char* what, int frames, const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  std::printf("%-32s %7.3f ms a frame\n", what, 1000.0 * (std::clock() - start) / CLOCKS_PER_SEC / frames);
}

void measure_reading(const char* video, const egotrack::VideoSource& source, int frames, int long_side) {
  measure("scan", source.frame_count(), [&] { egotrack::scan_video(video); });
  for (const int step : {1, 3, 6})
    measure(("read one in " + std::to_string(step)).c_str(), frames, [&] {
      for (int frame = 0; frame < frames; frame += step) source.read(frame, long_side);
    });
  measure("scaling and colours alone", frames, [&] {
    for (int time = 0; time < frames; ++time) source.read(0, long_side);
  });
  measure("read backwards", frames, [&] {
    for (int frame = frames - 1; frame >= 0; --frame) source.read(frame, long_side);
  });
}

void measure_writing(const char* video, const egotrack::VideoSource& source, int frames, const char* output) {
  const egotrack::Recording input = egotrack::scan_video(video);
  measure("rewrite, with decoding", frames, [&] {
    egotrack::rewrite_video(input, output, [](egotrack::VideoFrame&) {}, {.left_out = {{frames, INT_MAX}}});
  });
  const egotrack::VideoSource copy(output);
  double sum_db = 0, worst_db = INFINITY;
  for (int frame = 0; frame < frames; ++frame) {
    const double db = cv::PSNR(source.read(frame, INT_MAX).bgr, copy.read(frame, INT_MAX).bgr);
    sum_db += db;
    worst_db = std::min(worst_db, db);
  }
  std::printf("PSNR in BGR: mean %.1f dB, worst frame %.1f dB; %.1f kB a frame\n", sum_db / frames, worst_db,
              std::filesystem::file_size(output) / 1000.0 / frames);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: video_bench VIDEO FRAMES LONG_SIDE|OUTPUT.mp4");
  cv::setNumThreads(0);
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const egotrack::VideoSource source(argv[1]);
  const int frames = std::min(std::stoi(argv[2]), source.frame_count());
  if (egotrack::is_video(argv[3]))
    measure_writing(argv[1], source, frames, argv[3]);
  else
    measure_reading(argv[1], source, frames, std::stoi(argv[3]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
