#pragma once

#include <optional>
#include <vector>

#include "egotrack/media/video_aac.h"
#include "egotrack/media/video_demuxer.h"
#include "egotrack/media/video_muxer.h"

namespace egotrack {

// A stretch of a video that is kept, on the clock of the file's timestamps.
struct KeptStretch {
  double begin_s = 0, end_s = 0;
  double earlier_s = 0;  // How much earlier it comes in the output.
};

// Carries a video's first sound track into another file: unchanged if that can hold it, and otherwise as AAC.
class SoundCopy {
 public:
  // Adds a stream to `muxer` if `input` has sound.
  SoundCopy(const std::filesystem::path& input, Muxer& muxer, std::vector<KeptStretch> kept);

  bool has_sound() const { return copy_ != nullptr; }

  // Goes on with the next file of the same recording. Its sound is lost if it is coded otherwise.
  void go_on(const std::filesystem::path& input, std::vector<KeptStretch> kept);
  // Copies the packets that begin before this time of the input, and that lie wholly in a kept stretch.
  void copy_until(double time_s);
  // Copies the rest, and tells what was changed or lost.
  void finish(std::vector<std::string>& notices);

 private:
  Demuxer demuxer_;
  Muxer& muxer_;
  std::vector<KeptStretch> kept_;
  const AVStream *source_ = nullptr, *copy_ = nullptr;
  av::Owned<AVCodecParameters, avcodec_parameters_free> coding_{avcodec_parameters_alloc()};  // Of the first file.
  AVRational tick_s_{};
  bool lost_ = false;
  std::optional<AacRecoder> recoder_;
  AVPacket* waiting_ = nullptr;
  std::int64_t last_written_ = AV_NOPTS_VALUE;
};

}  // namespace egotrack
