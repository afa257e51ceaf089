#include "egotrack/media/video_decoder.h"

#include "egotrack/media/photo_format.h"

extern "C" {
#include <libavutil/csp.h>
#include <libavutil/pixdesc.h>
}

namespace egotrack {
namespace {

constexpr int kMaxHeldFrames = 32;  // By a decoder. At the end of a damaged file, each of them can fail.

ColourCoding coding_of(const AVFrame& frame) {
  const AVLumaCoefficients* weights = av_csp_luma_coeffs_from_avcsp(frame.colorspace);
  if (!weights || frame.colorspace == AVCOL_SPC_RGB) weights = av_csp_luma_coeffs_from_avcsp(kUntaggedMatrix);
  return {av_q2d(weights->cr), av_q2d(weights->cb), frame.color_range == AVCOL_RANGE_JPEG,
          transfer_of(frame.color_trc)};
}

Planes planes_of(const AVFrame& frame) {
  const cv::Size size(frame.width, frame.height);
  const auto plane = [&](int i) {
    return cv::Mat(i == 0 ? size : halved(size), CV_8U, frame.data[i], frame.linesize[i]);
  };
  return {plane(0), plane(1), plane(2), coding_of(frame)};
}

bool is_planes(const AVFrame& frame) {
  return (frame.format == AV_PIX_FMT_YUV420P || frame.format == AV_PIX_FMT_YUVJ420P) && frame.linesize[0] > 0;
}

}  // namespace

VideoDecoder::VideoDecoder(const VideoIndex& index)
    : index_(index), demuxer_(index.file), decoder_(demuxer_.open_decoder()) {
  demuxer_.select(demuxer_.video());
  converter_->threads = 1;
}

bool VideoDecoder::must_seek(int frame) const {
  if (held_->pts == frame) return false;
  return frame <= reached_ || index_.start_for(frame).packet > next_packet_;
}

int VideoDecoder::distance_to(int frame) const {
  if (held_->pts == frame) return 0;
  return must_seek(frame) ? seeking_distance(index_, frame) : frame - reached_;
}

// Null if the demuxer is already past it.
AVPacket* VideoDecoder::find(const VideoIndex::Packet& wanted) {
  const std::int64_t time = wanted.dts != AV_NOPTS_VALUE ? wanted.dts : wanted.pts;
  if (time == AV_NOPTS_VALUE ||
      av_seek_frame(&demuxer_.container(), demuxer_.video().index, time, AVSEEK_FLAG_BACKWARD) < 0)
    return nullptr;
  while (AVPacket* packet = demuxer_.next()) {
    if (packet->pos == wanted.place && packet->size == wanted.size && packet->pts == wanted.pts) return packet;
    if (packet->pos > wanted.place) break;
  }
  return nullptr;
}

void VideoDecoder::seek(const VideoIndex::Start& start) {
  AVPacket* packet = find(index_.packets[start.packet]);
  if (!packet) {  // Counting from the file's beginning is slow, but never wrong.
    demuxer_ = Demuxer(index_.file);
    demuxer_.select(demuxer_.video());
    for (int number = 0; number <= start.packet; ++number) packet = demuxer_.next();
  }
  decoder_ = demuxer_.open_decoder();  // A flushed one for HEVC can still give a frame of its old place.
  av_frame_unref(held_.get());
  next_packet_ = start.packet;
  reached_ = start.frame - 1;
  feed(packet, start.frame);
}

// A null packet asks for the frames that the decoder still holds.
void VideoDecoder::feed(AVPacket* packet, int wanted_frame) {
  if (packet) {
    packet->pts = index_.packets[next_packet_++].frame;
    // Only H.264 marks the frames that nothing refers to in a way that can be relied on.
    const bool unwanted = packet->pts < wanted_frame && decoder_->codec_id == AV_CODEC_ID_H264;
    decoder_->skip_frame = unwanted ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
  }
  avcodec_send_packet(decoder_.get(), packet);  // A damaged packet shows as a frame that never comes.
}

bool VideoDecoder::advance_to(int frame) {
  for (int last_tries = 0; reached_ < frame;) {
    const int status = avcodec_receive_frame(decoder_.get(), held_.get());
    if (status >= 0) {
      if (held_->pts > reached_) reached_ = held_->pts;
    } else if (status == AVERROR_EOF || last_tries > kMaxHeldFrames) {
      reached_ = index_.frame_count();
    } else {
      AVPacket* packet = next_packet_ < index_.packets.size() ? demuxer_.next() : nullptr;
      last_tries += !packet;
      feed(packet, frame);
    }
  }
  return held_->pts == frame;
}

std::optional<Planes> VideoDecoder::held_planes() {
  if (is_planes(*held_)) return planes_of(*held_);
  // Only the layout and the depth are to change, so the converter is told of no difference in colour.
  av_frame_unref(converted_.get());
  av_frame_copy_props(converted_.get(), held_.get());
  converted_->format = AV_PIX_FMT_YUV420P;
  converted_->width = held_->width;
  converted_->height = held_->height;
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(held_->format));
  if (layout.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) converted_->colorspace = kUntaggedMatrix;
  if (sws_scale_frame(converter_.get(), converted_.get(), held_.get()) < 0) return std::nullopt;
  return planes_of(*converted_);
}

// Some encoders have no key frames, and renew the picture strip by strip from each start. It is whole two starts later.
void VideoDecoder::move_before(int frame) {
  const VideoIndex::Start* start = &index_.start_for(frame);
  seek(*start);
  if (start->frame == 0 || (advance_to(start->frame) && held_->pict_type != AV_PICTURE_TYPE_P)) return;
  for (int back = 0; back < 2 && start->frame > 0; ++back) start = &index_.start_for(start->frame - 1);
  seek(*start);
}

std::optional<Planes> VideoDecoder::decode(int frame) {
  if (must_seek(frame)) move_before(frame);
  return advance_to(frame) ? held_planes() : std::nullopt;
}

Planes upright(const Planes& stored, const VideoShape& shape, cv::Size size) {
  const auto turned = [&](const cv::Mat& plane, cv::Size to) {
    return made_upright({resized(plane, shape.turned(to))}, shape.orientation).bgr;
  };
  return {turned(stored.luma, size), turned(stored.blue, halved(size)), turned(stored.red, halved(size)),
          stored.coding};
}

}  // namespace egotrack
