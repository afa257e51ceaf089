#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "egotrack/media/video_demuxer.h"

namespace egotrack {

// Which packet of a video becomes which frame. Decoding goes by this, and never by timestamps, so that a frame has one
// number however it is reached.
struct VideoIndex {
  static constexpr int kHidden = -1;

  struct Packet {
    std::int64_t place = 0, pts = 0, dts = 0;  // As the demuxer gives them. Each may be unknown.
    int size = 0;
    int frame = kHidden;  // An edit list can hide a packet that others depend on.
    bool key = false;
  };

  // A packet that decoding can start at, and the first frame that it then gives.
  struct Start {
    int packet = 0, frame = 0;
  };

  std::filesystem::path file;
  VideoShape shape;
  std::vector<Packet> packets;  // In the file's order.
  std::vector<Start> starts;    // Rising, from frame 0.
  AVRational tick_s{};
  std::vector<std::int64_t> ticks;  // When each frame appears, and then when the last one ends. Strictly rising.
  bool truncated = false;

  int frame_count() const { return static_cast<int>(ticks.size()) - 1; }
  double elapsed_s(int frame) const { return (ticks[frame] - ticks[0]) * av_q2d(tick_s); }
  // The median time from one frame to the next.
  double interval_s() const;
  const Start& start_for(int frame) const;
};

// Throws Error, naming the file, if it has no frame.
VideoIndex index_video(const std::filesystem::path& file);

}  // namespace egotrack
