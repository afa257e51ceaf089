// The CPU time of scanning a photo-stream and of decoding it: decode_bench FOLDER LONG_SIDE...

#include <cstdio>
#include <ctime>
#include <exception>
#include <opencv2/core/utility.hpp>
#include <string>

#include "egotrack/media/photo_source.h"
#include "egotrack/media/photo_stream.h"

namespace {

double cpu_ms() { return 1000.0 * std::clock() / CLOCKS_PER_SEC; }

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: decode_bench FOLDER LONG_SIDE...");
  cv::setNumThreads(1);
  double start = cpu_ms();
  const egotrack::Recording recording = egotrack::scan_photo_stream(argv[1]);
  const int count = recording.frames.size();
  std::printf("scan: %.3f ms a photo, %d photos\n", (cpu_ms() - start) / count, count);

  const egotrack::PhotoSource source(recording);
  for (int arg = 2; arg < argc; ++arg) {
    const int long_side = std::stoi(argv[arg]);
    start = cpu_ms();
    for (int frame = 0; frame < count; ++frame) source.read(frame, long_side);
    std::printf("long side %d: %.2f ms a photo\n", long_side, (cpu_ms() - start) / count);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
