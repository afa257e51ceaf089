#pragma once

#include <optional>

#include "egotrack/media/video_index.h"
#include "egotrack/media/video_planes.h"

extern "C" {
#include <libswscale/swscale.h>
}

namespace egotrack {

// For a video that does not tell its own, or that is in RGB. It is BT.601's, as in FFmpeg's programs.
inline constexpr AVColorSpace kUntaggedMatrix = AVCOL_SPC_SMPTE170M;

inline Transfer transfer_of(AVColorTransferCharacteristic tag) {
  return tag == AVCOL_TRC_ARIB_STD_B67 ? Transfer::hlg : tag == AVCOL_TRC_SMPTE2084 ? Transfer::pq : Transfer::ordinary;
}

// One place in a video, which moves to any frame. It is for one thread at a time.
class VideoDecoder {
 public:
  explicit VideoDecoder(const VideoIndex& index);  // Which must outlive it.

  // The frame as it is stored. Its pixels are not to be changed, and last until the next call. Empty if it is damaged.
  std::optional<Planes> decode(int frame);

  // About how many frames decode() would have to pass.
  int distance_to(int frame) const;
  // The same for a decoder that has to seek, which counts as one more.
  static int seeking_distance(const VideoIndex& index, int frame) { return frame - index.start_for(frame).frame + 2; }

 private:
  bool must_seek(int frame) const;
  void move_before(int frame);
  void seek(const VideoIndex::Start& start);
  AVPacket* find(const VideoIndex::Packet& wanted);
  void feed(AVPacket* packet, int wanted_frame);
  bool advance_to(int frame);
  std::optional<Planes> held_planes();

  const VideoIndex& index_;
  Demuxer demuxer_;
  av::Codec decoder_;
  int next_packet_ = 0;
  int reached_ = -1;  // No frame up to this one is still to come.
  av::Frame held_{av_frame_alloc()}, converted_{av_frame_alloc()};
  av::Owned<SwsContext, sws_free_context> converter_{sws_alloc_context()};
};

// The planes at `size`, which is measured upright, and turned as `shape` says. They may share the stored pixels.
Planes upright(const Planes& stored, const VideoShape& shape, cv::Size size);

}  // namespace egotrack
