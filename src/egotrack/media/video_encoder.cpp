#include "egotrack/media/video_encoder.h"

#include <wels/codec_api.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <span>
#include <vector>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

constexpr int kQuantiser = 18;  // Each step up saves a sixth of the bytes and loses 0.7 dB.
constexpr int kFramesPerKey = 60;
constexpr int kMaxBlocks = 36864;  // Of 16x16 pixels, at H.264's level 5.2: 4096x2304.

ISVCEncoder* new_encoder() {
  ISVCEncoder* encoder = nullptr;
  if (WelsCreateSVCEncoder(&encoder) != 0) throw std::bad_alloc();
  int quiet = WELS_LOG_QUIET;
  encoder->SetOption(ENCODER_OPTION_TRACE_LEVEL, &quiet);
  return encoder;
}

// H.264 numbers its colour tags as FFmpeg does.
void describe_picture(const AVCodecParameters& stream, SSpatialLayerConfig& layer) {
  layer.iVideoWidth = stream.width;
  layer.iVideoHeight = stream.height;
  layer.bVideoSignalTypePresent = layer.bColorDescriptionPresent = true;
  layer.uiVideoFormat = VF_UNDEF;
  layer.bFullRange = stream.color_range == AVCOL_RANGE_JPEG;
  layer.uiColorMatrix = stream.color_space;
  layer.uiColorPrimaries = stream.color_primaries;
  layer.uiTransferCharacteristics = stream.color_trc;
  layer.bAspectRatioPresent = true;
  layer.eAspectRatio = ASP_EXT_SAR;
  layer.sAspectRatioExtWidth = stream.sample_aspect_ratio.num;
  layer.sAspectRatioExtHeight = stream.sample_aspect_ratio.den;
}

std::span<const std::uint8_t> bytes_of(const SLayerBSInfo& layer) {
  return {layer.pBsBuf, std::reduce(layer.pNalLengthInByte, layer.pNalLengthInByte + layer.iNalCount, std::size_t{0})};
}

}  // namespace

cv::Size encodable_size(cv::Size size) {
  const auto blocks = [](cv::Size of) { return ((of.width + 15) / 16) * ((of.height + 15) / 16); };
  if (blocks(size) <= kMaxBlocks) return size;
  const int long_side = std::max(size.width, size.height);
  cv::Size reduced = size;
  for (int side = 4096; blocks(reduced) > kMaxBlocks; side -= 64)
    reduced = {2 * cvRound(0.5 * size.width * side / long_side), 2 * cvRound(0.5 * size.height * side / long_side)};
  return reduced;
}

VideoEncoder::VideoEncoder(AVCodecParameters& stream, double frames_per_s)
    : encoder_(new_encoder(), WelsDestroySVCEncoder) {
  SEncParamExt settings{};
  encoder_->GetDefaultParams(&settings);
  SSpatialLayerConfig& layer = settings.sSpatialLayers[0];
  describe_picture(stream, layer);
  settings.iPicWidth = stream.width;
  settings.iPicHeight = stream.height;
  settings.fMaxFrameRate = layer.fFrameRate = std::clamp(frames_per_s, 1.0, 60.0);  // It only picks the level.
  settings.iRCMode = RC_OFF_MODE;
  // A small picture has more detail in each pixel, and its bytes cost little.
  layer.iDLayerQp = stream.width * stream.height <= 640 * 480 ? kQuantiser - 3 : kQuantiser;
  settings.uiIntraPeriod = kFramesPerKey;
  settings.eSpsPpsIdStrategy = CONSTANT_ID;
  settings.iComplexityMode = LOW_COMPLEXITY;
  settings.iMultipleThreadIdc = 1;
  settings.bEnableFrameSkip = settings.bEnableBackgroundDetection = settings.bEnableAdaptiveQuant = false;
  settings.bEnableSceneChangeDetect = false;

  SFrameBSInfo coded{};
  if (encoder_->InitializeExt(&settings) != cmResultSuccess || encoder_->EncodeParameterSets(&coded) != cmResultSuccess)
    throw Error(std::format("H.264 cannot hold a picture of {}x{}: use a smaller copy", stream.width, stream.height));
  const std::span header = bytes_of(coded.sLayerInfo[0]);
  stream.extradata = static_cast<std::uint8_t*>(av_mallocz(header.size() + AV_INPUT_BUFFER_PADDING_SIZE));
  stream.extradata_size = header.size();
  std::ranges::copy(header, stream.extradata);
  stream.codec_type = AVMEDIA_TYPE_VIDEO;
  stream.codec_id = AV_CODEC_ID_H264;
  stream.format = AV_PIX_FMT_YUV420P;
}

av::Packet VideoEncoder::encode(const Planes& planes) {
  const SSourcePicture picture{.iColorFormat = videoFormatI420,
                               .iStride = {static_cast<int>(planes.luma.step), static_cast<int>(planes.blue.step),
                                           static_cast<int>(planes.red.step)},
                               .pData = {planes.luma.data, planes.blue.data, planes.red.data},
                               .iPicWidth = planes.luma.cols,
                               .iPicHeight = planes.luma.rows};
  SFrameBSInfo coded{};
  if (encoder_->EncodeFrame(&picture, &coded) != cmResultSuccess || coded.iLayerNum == 0)
    throw Error("a frame could not be encoded as H.264: try a smaller copy of the video");
  // A key frame is led by a copy of the header, which the container holds already.
  const std::span bytes = bytes_of(coded.sLayerInfo[coded.iLayerNum - 1]);
  av::Packet packet(av_packet_alloc());
  if (av_new_packet(packet.get(), bytes.size()) < 0) throw std::bad_alloc();
  std::ranges::copy(bytes, packet->data);
  if (coded.eFrameType == videoFrameTypeIDR) packet->flags |= AV_PKT_FLAG_KEY;
  return packet;
}

}  // namespace egotrack
