#include "egotrack/media/video_aac.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "egotrack/core/errors.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace egotrack {
namespace {

constexpr int kBitsPerChannel = 96000;  // A second.
constexpr double kMaxDriftS = 0.03;

}  // namespace

AacRecoder::AacRecoder(const AVCodecParameters& sound, AVCodecParameters& recoded, std::function<void(AVPacket&)> take)
    : decoder_(avcodec_alloc_context3(avcodec_find_decoder(sound.codec_id))),
      encoder_(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_AAC))),
      take_(std::move(take)) {
  avcodec_parameters_to_context(decoder_.get(), &sound);
  av_channel_layout_default(&encoder_->ch_layout, std::clamp(sound.ch_layout.nb_channels, 1, 2));
  encoder_->sample_fmt = AV_SAMPLE_FMT_FLTP;
  encoder_->sample_rate = kSamplesPerS;
  encoder_->bit_rate = kBitsPerChannel * encoder_->ch_layout.nb_channels;
  encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
  av_opt_set_double(resampler_.get(), "min_comp", 0, 0);  // This makes it heed the times that it is told.
  av_opt_set_double(resampler_.get(), "min_hard_comp", kMaxDriftS, 0);
  av_opt_set_int(resampler_.get(), "first_pts", 0, 0);
  if (avcodec_open2(decoder_.get(), nullptr, nullptr) < 0 || avcodec_open2(encoder_.get(), nullptr, nullptr) < 0)
    throw Error(std::format("the video's {} sound cannot be decoded: leave it out with --no-sound",
                            avcodec_get_name(sound.codec_id)));
  avcodec_parameters_from_context(&recoded, encoder_.get());
}

av::Frame AacRecoder::blank(int samples) const {
  av::Frame frame(av_frame_alloc());
  av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout);
  frame->format = encoder_->sample_fmt;
  frame->sample_rate = kSamplesPerS;
  frame->nb_samples = samples;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

void AacRecoder::add(const AVPacket& packet, double time_s) {
  avcodec_send_packet(decoder_.get(), &packet);  // A damaged one leaves a gap.
  const av::Frame sound(av_frame_alloc());
  while (avcodec_receive_frame(decoder_.get(), sound.get()) >= 0) {
    if (sound->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
      av_channel_layout_default(&sound->ch_layout, sound->ch_layout.nb_channels);
    if (!swr_is_initialized(resampler_.get()) &&
        (swr_config_frame(resampler_.get(), blank(1).get(), sound.get()) < 0 || swr_init(resampler_.get()) < 0))
      throw Error("the video's sound cannot be converted: leave it out with --no-sound");
    swr_next_pts(resampler_.get(), std::llround(time_s * sound->sample_rate * kSamplesPerS));
    swr_convert_frame(resampler_.get(), nullptr, sound.get());
    time_s += 1.0 * sound->nb_samples / sound->sample_rate;
    encode_waiting(2 * encoder_->frame_size);  // The resampler holds some back, and only the last frame may be short.
  }
}

void AacRecoder::encode_waiting(int at_least) {
  while (swr_is_initialized(resampler_.get()) && swr_get_delay(resampler_.get(), kSamplesPerS) >= at_least) {
    const av::Frame frame = blank(encoder_->frame_size);
    const std::array<const std::uint8_t*, 64> no_input{};  // A null pointer in its place would end the stream.
    frame->nb_samples = swr_convert(resampler_.get(), frame->data, frame->nb_samples, no_input.data(), 0);
    if (frame->nb_samples <= 0) return;
    frame->pts = encoded_samples_;
    encoded_samples_ += frame->nb_samples;
    encode(frame.get());
  }
}

void AacRecoder::encode(const AVFrame* frame) {
  avcodec_send_frame(encoder_.get(), frame);
  const av::Packet packet(av_packet_alloc());
  while (avcodec_receive_packet(encoder_.get(), packet.get()) >= 0) take_(*packet);
}

void AacRecoder::finish() {
  encode_waiting(1);
  encode(nullptr);
}

}  // namespace egotrack
