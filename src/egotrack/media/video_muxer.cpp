#include "egotrack/media/video_muxer.h"

#include <cerrno>
#include <format>
#include <ostream>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

constexpr int kBufferBytes = 1 << 16;

int write_bytes(void* stream, const std::uint8_t* bytes, int count) {
  auto& out = *static_cast<std::ostream*>(stream);
  return out.write(reinterpret_cast<const char*>(bytes), count) ? count : AVERROR(errno ? errno : EIO);
}

std::int64_t move_to(void* stream, std::int64_t place, int from) {
  auto& out = *static_cast<std::ostream*>(stream);
  if (from != SEEK_SET) return AVERROR(ENOSYS);  // FFmpeg turns its own moves into these.
  return out.seekp(place) ? place : AVERROR(errno ? errno : EIO);
}

AVIOContext* open_bytes(std::ostream& out) {
  return avio_alloc_context(static_cast<std::uint8_t*>(av_malloc(kBufferBytes)), kBufferBytes, 1, &out, nullptr,
                            write_bytes, move_to);
}

void close_bytes(AVIOContext* bytes) {
  av_free(bytes->buffer);
  avio_context_free(&bytes);
}

}  // namespace

const AVOutputFormat& container_for(const std::filesystem::path& file) {
  constexpr std::pair<const char*, const char*> kContainers[] = {
      {"mp4,m4v", "mp4"}, {"mov", "mov"}, {"mkv", "matroska"}};
  for (const auto& [extensions, name] : kContainers)
    if (av_match_ext(file.filename().c_str(), extensions)) return *av_guess_format(name, nullptr, nullptr);
  throw UsageError(std::format("{} cannot be the name of the video: end it with .mp4, .mov or .mkv", file.string()));
}

Muxer::Muxer(std::filesystem::path file, std::ostream& out)
    : file_(std::move(file)), bytes_(open_bytes(out), close_bytes), container_(nullptr, avformat_free_context) {
  av::keep_quiet();
  AVFormatContext* container = nullptr;
  check(avformat_alloc_output_context2(&container, &container_for(file_), nullptr, nullptr));
  container_.reset(container);
  container_->pb = bytes_.get();
  container_->flags |= AVFMT_FLAG_BITEXACT;  // No random identifiers.
}

bool Muxer::can_hold(AVCodecID codec) const {
  return avformat_query_codec(container_->oformat, codec, FF_COMPLIANCE_NORMAL) == 1;
}

AVStream& Muxer::add_stream(AVRational tick_s) {
  AVStream& stream = *avformat_new_stream(container_.get(), nullptr);
  stream.time_base = tick_s;
  return stream;
}

void Muxer::set_tag(const char* name, const std::string& value) {
  av_dict_set(&container_->metadata, name, value.c_str(), 0);
}

void Muxer::start() {
  AVDictionary* options = nullptr;
  av_dict_set(&options, "movflags", "use_metadata_tags", 0);  // MP4 would keep only the tags that it knows.
  const int status = avformat_write_header(container_.get(), &options);
  av_dict_free(&options);
  check(status);
}

void Muxer::write(AVPacket& packet, const AVStream& stream, AVRational tick_s) {
  packet.stream_index = stream.index;
  av_packet_rescale_ts(&packet, tick_s, stream.time_base);
  check(av_interleaved_write_frame(container_.get(), &packet));
}

void Muxer::finish() { check(av_write_trailer(container_.get())); }

void Muxer::check(int status) const {
  if (status >= 0) return;
  throw Error(
      std::format("{} cannot be written: {}. Check that its disk has room.", file_.string(), av::cause(status)));
}

}  // namespace egotrack
