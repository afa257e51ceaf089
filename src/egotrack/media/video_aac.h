#pragma once

#include <functional>

#include "egotrack/media/ffmpeg.h"

extern "C" {
#include <libswresample/swresample.h>
}

namespace egotrack {

// Turns sound that a container cannot hold into AAC, as one unbroken stream.
class AacRecoder {
 public:
  static constexpr int kSamplesPerS = 48000;  // Its packets' times count samples.

  // Fills in `recoded`, and gives each finished packet to `take`. Throws Error if the sound cannot be decoded.
  AacRecoder(const AVCodecParameters& sound, AVCodecParameters& recoded, std::function<void(AVPacket&)> take);

  // Where `time_s` is ahead of the sound so far, silence fills the gap.
  void add(const AVPacket& packet, double time_s);
  void finish();

 private:
  av::Frame blank(int samples) const;
  void encode_waiting(int at_least);
  void encode(const AVFrame* frame);

  av::Codec decoder_, encoder_;
  av::Owned<SwrContext, swr_free> resampler_{swr_alloc()};
  std::function<void(AVPacket&)> take_;
  std::int64_t encoded_samples_ = 0;
};

}  // namespace egotrack
