#pragma once

// FFmpeg's libraries, for this layer's own use.

#include <array>
#include <memory>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

namespace egotrack::av {

template <class T, void (*kFree)(T**)>
struct Free {
  void operator()(T* object) const { kFree(&object); }
};

// An object that FFmpeg frees through the address of its pointer.
template <class T, void (*kFree)(T**)>
using Owned = std::unique_ptr<T, Free<T, kFree>>;

using Codec = Owned<AVCodecContext, avcodec_free_context>;
using Frame = Owned<AVFrame, av_frame_free>;
using Packet = Owned<AVPacket, av_packet_free>;

inline std::string cause(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  return av_make_error_string(text.data(), text.size(), status);
}

// FFmpeg would write its remarks among ours.
inline void keep_quiet() { [[maybe_unused]] static const bool once = (av_log_set_level(AV_LOG_QUIET), true); }

}  // namespace egotrack::av
