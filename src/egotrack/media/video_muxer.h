#pragma once

#include <filesystem>
#include <iosfwd>

#include "egotrack/media/ffmpeg.h"

namespace egotrack {

// The container that a file's name asks for. Throws UsageError if it is none that egotrack writes.
const AVOutputFormat& container_for(const std::filesystem::path& file);

// Puts packets into a container. It writes to `out` alone: `file` gives the kind of container, and a name in errors.
class Muxer {
 public:
  Muxer(std::filesystem::path file, std::ostream& out);

  bool can_hold(AVCodecID codec) const;

  // Streams and tags come before start(), and packets after it.
  AVStream& add_stream(AVRational tick_s);
  void set_tag(const char* name, const std::string& value);
  void start();
  // Takes the packet's content. Its times are in `tick_s`.
  void write(AVPacket& packet, const AVStream& stream, AVRational tick_s);
  void finish();

 private:
  void check(int status) const;

  std::filesystem::path file_;
  std::unique_ptr<AVIOContext, void (*)(AVIOContext*)> bytes_;
  std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> container_;
};

}  // namespace egotrack
