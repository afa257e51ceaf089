#include "egotrack/media/video_sound.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <span>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

bool is_sound(const AVStream* stream) {
  return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && stream->codecpar->sample_rate > 0;
}

std::span<AVStream*> streams_of(const Demuxer& demuxer) {
  return {demuxer.container().streams, demuxer.container().nb_streams};
}

void check_fit(AVCodecID codec, const std::filesystem::path& input, const std::filesystem::path& output) {
  const auto fits = [&](const std::filesystem::path& name) {
    return avformat_query_codec(&container_for(name), codec, FF_COMPLIANCE_NORMAL) == 1;
  };
  if (fits(output)) return;
  const char* way_out = fits("a.mov")   ? "end the name with .mov, or leave out the sound"
                        : fits("a.mkv") ? "end the name with .mkv, or leave out the sound"
                                        : "leave out the sound";
  throw Error(std::format("{} cannot hold the {} sound of {}: {} with --no-sound", output.string(),
                          avcodec_get_name(codec), input.string(), way_out));
}

}  // namespace

SoundCopy::SoundCopy(const std::filesystem::path& input, const std::filesystem::path& output, Muxer& muxer,
                     std::vector<KeptStretch> kept)
    : demuxer_(input), muxer_(muxer), kept_(std::move(kept)) {
  const std::span streams = streams_of(demuxer_);
  const auto first = std::ranges::find_if(streams, is_sound);
  if (first == streams.end()) return;
  source_ = *first;
  check_fit(source_->codecpar->codec_id, input, output);
  AVStream& copy = muxer.add_stream(source_->time_base);
  avcodec_parameters_copy(copy.codecpar, source_->codecpar);
  copy.codecpar->codec_tag = 0;                                   // Each container has its own.
  if (copy.codecpar->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)  // MP4 must say which channel is which.
    av_channel_layout_default(&copy.codecpar->ch_layout, source_->codecpar->ch_layout.nb_channels);
  copy_ = &copy;
  demuxer_.select(*source_);
  waiting_ = demuxer_.next();
}

int SoundCopy::other_tracks() const { return std::ranges::count_if(streams_of(demuxer_), is_sound) - has_sound(); }

void SoundCopy::copy_until(double time_s) {
  for (; waiting_; waiting_ = demuxer_.next()) {
    AVPacket& packet = *waiting_;
    if (packet.pts == AV_NOPTS_VALUE || packet.flags & AV_PKT_FLAG_CORRUPT) continue;
    const double tick_s = av_q2d(source_->time_base), begin_s = packet.pts * tick_s;
    if (begin_s >= time_s) return;
    const auto stretch = std::ranges::upper_bound(kept_, begin_s, {}, &KeptStretch::end_s);
    if (stretch == kept_.end() || begin_s < stretch->begin_s || begin_s + packet.duration * tick_s > stretch->end_s)
      continue;
    packet.dts = packet.pts -= std::llround(stretch->earlier_s / tick_s);
    if (packet.pts <= last_written_) continue;
    last_written_ = packet.pts;
    muxer_.write(packet, *copy_, source_->time_base);
  }
}

}  // namespace egotrack
