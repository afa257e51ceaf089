#include "egotrack/media/video_sound.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <span>

namespace egotrack {
namespace {

bool is_sound(const AVStream* stream) {
  return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && stream->codecpar->sample_rate > 0;
}

std::span<AVStream*> streams_of(const Demuxer& demuxer) {
  return {demuxer.container().streams, demuxer.container().nb_streams};
}

}  // namespace

SoundCopy::SoundCopy(const std::filesystem::path& input, Muxer& muxer, std::vector<KeptStretch> kept)
    : demuxer_(input), muxer_(muxer), kept_(std::move(kept)) {
  const std::span streams = streams_of(demuxer_);
  const auto first = std::ranges::find_if(streams, is_sound);
  if (first == streams.end()) return;
  source_ = *first;
  avcodec_parameters_copy(coding_.get(), source_->codecpar);
  tick_s_ = source_->time_base;
  copy_ = &muxer.add_stream(source_->time_base);
  AVCodecParameters& sound = *copy_->codecpar;
  if (muxer.can_hold(source_->codecpar->codec_id)) {
    avcodec_parameters_copy(&sound, source_->codecpar);
    sound.codec_tag = 0;                                   // Each container has its own.
    if (sound.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)  // MP4 must say which channel is which.
      av_channel_layout_default(&sound.ch_layout, sound.ch_layout.nb_channels);
  } else {
    recoder_.emplace(*source_->codecpar, sound,
                     [this](AVPacket& packet) { muxer_.write(packet, *copy_, {1, AacRecoder::kSamplesPerS}); });
  }
  demuxer_.select(*source_);
  waiting_ = demuxer_.next();
}

void SoundCopy::go_on(const std::filesystem::path& input, std::vector<KeptStretch> kept) {
  copy_until(INFINITY);
  demuxer_ = Demuxer(input);
  kept_ = std::move(kept);
  const std::span streams = streams_of(demuxer_);
  const auto first = std::ranges::find_if(streams, is_sound);
  if (first == streams.end()) return;
  source_ = *first;
  const AVCodecParameters& sound = *source_->codecpar;
  if (!has_sound() || sound.codec_id != coding_->codec_id || sound.sample_rate != coding_->sample_rate ||
      sound.ch_layout.nb_channels != coding_->ch_layout.nb_channels || av_cmp_q(source_->time_base, tick_s_) != 0) {
    lost_ = true;
    return;
  }
  demuxer_.select(*source_);
  waiting_ = demuxer_.next();
}

void SoundCopy::finish(std::vector<std::string>& notices) {
  copy_until(INFINITY);
  if (recoder_) {
    recoder_->finish();
    notices.push_back(std::format("The sound was converted from {} to AAC, which this kind of file can hold.",
                                  avcodec_get_name(coding_->codec_id)));
  }
  if (lost_) notices.emplace_back("The sound of a later file was left out, as it is not coded as the first file's is.");
  if (std::ranges::count_if(streams_of(demuxer_), is_sound) > 1)
    notices.emplace_back("Only the first sound track was kept.");
}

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
    if (recoder_)
      recoder_->add(packet, packet.pts * tick_s);
    else
      muxer_.write(packet, *copy_, source_->time_base);
  }
}

}  // namespace egotrack
