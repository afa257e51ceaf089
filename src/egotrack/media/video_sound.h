#pragma once

#include <vector>

#include "egotrack/media/video_demuxer.h"
#include "egotrack/media/video_muxer.h"

namespace egotrack {

// A stretch of a video that is kept, on the clock of the file's timestamps.
struct KeptStretch {
  double begin_s = 0, end_s = 0;
  double earlier_s = 0;  // How much earlier it comes in the output.
};

// Carries a video's main sound into another file, packet by packet and unchanged.
class SoundCopy {
 public:
  // Adds a stream to `muxer` if `input` has sound. Throws Error if the container of `output` cannot hold it.
  SoundCopy(const std::filesystem::path& input, const std::filesystem::path& output, Muxer& muxer,
            std::vector<KeptStretch> kept);

  bool has_sound() const { return copy_ != nullptr; }
  int other_tracks() const;

  // Copies the packets that begin before this time of the input, and that lie wholly in a kept stretch.
  void copy_until(double time_s);

 private:
  Demuxer demuxer_;
  Muxer& muxer_;
  std::vector<KeptStretch> kept_;
  const AVStream *source_ = nullptr, *copy_ = nullptr;
  AVPacket* waiting_ = nullptr;
  std::int64_t last_written_ = AV_NOPTS_VALUE;
};

}  // namespace egotrack
