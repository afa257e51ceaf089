#include "egotrack/media/video_demuxer.h"

#include <algorithm>
#include <format>
#include <span>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// FFmpeg tells a format by its content, and some of the others are lists of files or of addresses to fetch.
constexpr const char* kContainers = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf";
constexpr double kMaxPixels = 8192.0 * 8192;
constexpr double kMaxPixelStretch = 4;

AVFormatContext* open_container(const fs::path& file) {
  av::keep_quiet();
  std::error_code unreachable;
  if (!fs::is_regular_file(file, unreachable))
    throw Error(std::format("{} does not exist or is not a file: check the path", file.string()));

  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "format_whitelist", kContainers, 0);
  AVFormatContext* container = nullptr;
  const int status = avformat_open_input(&container, ("file:" + file.string()).c_str(), nullptr, &options);
  av_dict_free(&options);
  if (status == AVERROR(EACCES) || status == AVERROR(EIO))
    throw Error(
        std::format("{} cannot be read ({}): check its permissions and disk", file.string(), av::cause(status)));
  if (status < 0)
    throw Error(std::format("{} is not a video, or was cut off before its index: copy it from the camera again",
                            file.string()));
  return container;
}

// The largest, because a file can also hold a cover picture, a preview or an eye camera.
AVStream* main_video(const AVFormatContext& container) {
  const auto pixels = [](const AVStream* stream) { return 1.0 * stream->codecpar->width * stream->codecpar->height; };
  AVStream* best = nullptr;
  for (AVStream* stream : std::span(container.streams, container.nb_streams)) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
      continue;
    if (pixels(stream) > (best ? pixels(best) : 0)) best = stream;
  }
  return best;
}

// The display matrix shows the stored point (x, y) at (a x + c y, b x + d y).
int orientation_of(const AVCodecParameters& video) {
  const AVPacketSideData* matrix =
      av_packet_side_data_get(video.coded_side_data, video.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  if (!matrix) return 1;
  const auto* entries = reinterpret_cast<const std::int32_t*>(matrix->data);
  const double a = entries[0], b = entries[1], c = entries[3], d = entries[4];
  const bool on_its_side = std::abs(b) > std::abs(a);
  const bool mirrored = (on_its_side ? c : a) < 0, flipped = (on_its_side ? b : d) < 0;
  return (on_its_side ? 4 : 0) + (flipped ? 4 - mirrored : 1 + mirrored);
}

// The orientations that turn a picture by 0, 90, 180 and 270 degrees; and the same after mirroring it.
constexpr int kByQuarterTurns[] = {1, 6, 3, 8, 2, 7, 4, 5};

int place_of_orientation(int orientation) { return std::ranges::find(kByQuarterTurns, orientation) - kByQuarterTurns; }

}  // namespace

VideoShape VideoShape::turned_by(int degrees) const {
  const int place = place_of_orientation(orientation);
  return {stored, kByQuarterTurns[place / 4 * 4 + (place + degrees / 90) % 4], pixel_width};
}

PictureShape VideoShape::as_picture() const {
  const int place = place_of_orientation(orientation);
  return {full_size().width, full_size().height, place % 4 * 90, place >= 4};
}

Demuxer::Demuxer(const fs::path& file) : file_(file), container_(open_container(file)) {
  avformat_find_stream_info(container_.get(), nullptr);  // Its failure may concern only a stream that is not needed.
  video_ = main_video(*container_);
  if (!video_) throw Error(std::format("{} holds no picture that can be read: check that it plays", file.string()));
  const AVCodecParameters& video = *video_->codecpar;
  if (1.0 * video.width * video.height > kMaxPixels)
    throw Error(std::format("{} has {}x{} pixels, over the limit of 8192x8192: use a smaller copy", file.string(),
                            video.width, video.height));
}

VideoShape Demuxer::shape() const {
  const double pixel_width = av_q2d(av_guess_sample_aspect_ratio(container_.get(), video_, nullptr));
  const bool plausible = 1 / kMaxPixelStretch <= pixel_width && pixel_width <= kMaxPixelStretch;
  const AVCodecParameters& video = *video_->codecpar;
  return {{video.width, video.height}, orientation_of(video), plausible ? pixel_width : 1};
}

std::string Demuxer::tag(const char* name) const {
  for (const AVDictionary* tags : {container_->metadata, video_->metadata})
    if (const AVDictionaryEntry* entry = av_dict_get(tags, name, nullptr, 0)) return entry->value;
  return {};
}

bool Demuxer::lists_more_than_it_holds() const {
  return std::ranges::any_of(std::span(container_->streams, container_->nb_streams), [&](AVStream* stream) {
    const AVIndexEntry* last = avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    return last && last->pos + last->size > avio_size(container_->pb);
  });
}

void Demuxer::select(const AVStream& stream) {
  for (AVStream* other : std::span(container_->streams, container_->nb_streams))
    if (other != &stream) other->discard = AVDISCARD_ALL;
}

AVPacket* Demuxer::next() {
  do {
    av_packet_unref(packet_.get());
    if (av_read_frame(container_.get(), packet_.get()) < 0) return nullptr;
  } while (container_->streams[packet_->stream_index]->discard == AVDISCARD_ALL);  // Some were read ahead.
  return packet_.get();
}

av::Codec Demuxer::open_decoder() const {
  const AVCodecID id = video_->codecpar->codec_id;
  const AVCodec* codec = avcodec_find_decoder(id);
  av::Codec decoder(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(decoder.get(), video_->codecpar);
  decoder->thread_count = 1;
  if (!codec || avcodec_open2(decoder.get(), codec, nullptr) < 0)
    throw Error(std::format("{} is coded as {}, which cannot be decoded: convert it to H.264", file_.string(),
                            avcodec_get_name(id)));
  return decoder;
}

}  // namespace egotrack
