#include "egotrack/media/video_index.h"

#include <algorithm>
#include <format>
#include <span>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

using Packet = VideoIndex::Packet;
using Ticks = std::vector<std::int64_t>;

constexpr std::int64_t kUnknown = AV_NOPTS_VALUE;

struct PacketListing {
  std::vector<Packet> packets;
  std::vector<int> shown;          // The packets that become frames.
  std::int64_t last_duration = 0;  // Of the frame shown last.
  double end_s = 0;                // Of all streams.
  bool last_is_cut = false;
};

PacketListing list_packets(Demuxer& demuxer) {
  PacketListing listing;
  std::int64_t latest = kUnknown;
  while (const AVPacket* packet = demuxer.next()) {
    const AVStream& stream = *demuxer.container().streams[packet->stream_index];
    if (packet->pts != kUnknown)
      listing.end_s = std::max(listing.end_s, (1.0 * packet->pts + packet->duration) * av_q2d(stream.time_base));
    if (&stream != &demuxer.video()) continue;

    if (!(packet->flags & AV_PKT_FLAG_DISCARD) && packet->size > 0) {
      listing.shown.push_back(listing.packets.size());
      if (packet->pts >= latest) latest = packet->pts, listing.last_duration = packet->duration;
    }
    listing.packets.push_back({packet->pos, packet->pts, packet->dts, packet->size, VideoIndex::kHidden,
                               (packet->flags & AV_PKT_FLAG_KEY) != 0});
    listing.last_is_cut = packet->flags & AV_PKT_FLAG_CORRUPT;
  }
  if (listing.last_is_cut) {
    listing.packets.pop_back();
    std::erase(listing.shown, listing.packets.size());
  }
  return listing;
}

// Each kind of container promises its length in its own way.
bool breaks_off(const Demuxer& demuxer, const PacketListing& listing, double interval_s) {
  if (listing.last_is_cut) return true;
  const AVFormatContext& container = demuxer.container();
  const AVStream& video = demuxer.video();
  const std::string_view kind = container.iformat->name;
  const std::int64_t bytes = avio_size(container.pb);
  if (kind.starts_with("mov")) return demuxer.lists_more_than_it_holds();
  if (kind == "mpegts") return bytes % 188 != 0 && bytes % 192 != 0 && bytes % 204 != 0;  // The sizes of its records.
  const double slack_s = std::max(0.5, 2 * interval_s);
  if (kind == "avi") return (1.0 * video.nb_frames - listing.packets.back().dts) * av_q2d(video.time_base) > slack_s;
  return container.duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
         1.0 * container.duration / AV_TIME_BASE > listing.end_s + slack_s;
}

// Those of the first `count` packets that give a frame, in the order in which the frames come.
std::vector<int> decoded_packets(const std::filesystem::path& file, int count) {
  Demuxer demuxer(file);
  demuxer.select(demuxer.video());
  const av::Codec decoder = demuxer.open_decoder();
  const av::Frame frame(av_frame_alloc());
  std::vector<int> order;
  std::vector<bool> seen(count);
  for (int number = 0; number <= count; ++number) {
    AVPacket* packet = number < count ? demuxer.next() : nullptr;
    if (packet) packet->pts = number;
    avcodec_send_packet(decoder.get(), packet);
    while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) {
      if (frame->pts < 0 || frame->pts >= count || seen[frame->pts]) continue;
      seen[frame->pts] = true;
      order.push_back(frame->pts);
    }
  }
  return order;
}

// Whether each packet is one frame with a timestamp of its own. `listing.shown` is sorted by those.
bool timestamps_suffice(const AVCodecParameters& video, const PacketListing& listing) {
  const bool interlaced = video.field_order != AV_FIELD_PROGRESSIVE && video.field_order != AV_FIELD_UNKNOWN;
  if (video.codec_id == AV_CODEC_ID_H264 && interlaced) return false;  // A packet may be half a frame.
  if (video.codec_id == AV_CODEC_ID_VP8) return false;                 // A packet may be for reference only.
  const auto pts = [&](int packet) { return listing.packets[packet].pts; };
  constexpr int kMaxReordering = 64;  // Beyond it the clock was set back, as where two files were joined.
  for (std::size_t i = 0; i < listing.shown.size(); ++i) {
    const int packet = listing.shown[i], before = i > 0 ? listing.shown[i - 1] : packet;
    if (pts(packet) == kUnknown || (i > 0 && pts(packet) == pts(before)) || before - packet > kMaxReordering)
      return false;
  }
  return true;
}

// A video that was cut from a longer one can begin with frames that refer to what is gone.
void hide_undecodable_beginning(const std::filesystem::path& file, PacketListing& listing) {
  const std::vector<Packet>& packets = listing.packets;
  if (packets[0].key && packets[listing.shown[0]].pts >= packets[0].pts) return;
  int count = 0;
  for (int keys = 0; count < packets.size() && (keys += packets[count].key) < 2;) ++count;
  const std::vector<int> decoded = decoded_packets(file, count);
  std::erase_if(listing.shown, [&](int packet) { return packet < count && std::ranges::count(decoded, packet) == 0; });
}

void put_in_showing_order(const std::filesystem::path& file, const AVCodecParameters& video, PacketListing& listing) {
  std::ranges::stable_sort(listing.shown, {}, [&](int packet) { return listing.packets[packet].pts; });
  if (!timestamps_suffice(video, listing))
    listing.shown = decoded_packets(file, listing.packets.size());
  else if (!listing.shown.empty())
    hide_undecodable_beginning(file, listing);
}

std::int64_t median_step(const Ticks& ticks, std::int64_t otherwise) {
  Ticks steps;
  for (std::size_t i = 1; i < ticks.size(); ++i)
    if (ticks[i - 1] != kUnknown && ticks[i] > ticks[i - 1]) steps.push_back(ticks[i] - ticks[i - 1]);
  if (steps.empty()) return otherwise;
  const auto middle = steps.begin() + (steps.size() - 1) / 2;
  std::ranges::nth_element(steps, middle);
  return *middle;
}

// Where a container lacks the times of showing, as AVI does, those of decoding have the same pace.
Ticks stated_ticks(const PacketListing& listing) {
  Ticks ticks;
  for (const int packet : listing.shown) ticks.push_back(listing.packets[packet].pts);
  if (std::ranges::count(ticks, kUnknown) == 0) return ticks;
  std::vector<int> in_file_order = listing.shown;
  std::ranges::sort(in_file_order);
  std::ranges::transform(in_file_order, ticks.begin(), [&](int packet) { return listing.packets[packet].dts; });
  return ticks;
}

// A frame whose time is missing, or not after the one before, follows that one at the usual pace.
Ticks rising_ticks(const PacketListing& listing) {
  Ticks ticks = stated_ticks(listing);
  const std::int64_t step = median_step(ticks, std::max<std::int64_t>(listing.last_duration, 1));
  if (ticks[0] == kUnknown) ticks[0] = 0;
  std::int64_t shift = 0;
  for (std::size_t i = 1; i < ticks.size(); ++i) {
    if (ticks[i] != kUnknown && ticks[i] + shift < ticks[i - 1] - step) shift = ticks[i - 1] + step - ticks[i];
    ticks[i] = ticks[i] == kUnknown ? ticks[i - 1] + step : std::max(ticks[i] + shift, ticks[i - 1] + 1);
  }
  ticks.push_back(ticks.back() + (listing.last_duration > 0 ? listing.last_duration : step));
  return ticks;
}

std::vector<VideoIndex::Start> find_starts(std::span<const Packet> packets) {
  std::vector<VideoIndex::Start> starts{{0, 0}};
  for (int packet = 1; packet < packets.size(); ++packet)
    if (packets[packet].key && packets[packet].frame > starts.back().frame)
      starts.push_back({packet, packets[packet].frame});
  return starts;
}

}  // namespace

double VideoIndex::interval_s() const { return median_step(ticks, 0) * av_q2d(tick_s); }

const VideoIndex::Start& VideoIndex::start_for(int frame) const {
  return *std::prev(std::ranges::upper_bound(starts, frame, {}, &Start::frame));
}

VideoIndex index_video(const std::filesystem::path& file) {
  Demuxer demuxer(file);
  demuxer.open_decoder();  // To refuse at once what could not be decoded later.
  PacketListing listing = list_packets(demuxer);
  put_in_showing_order(file, *demuxer.video().codecpar, listing);
  if (listing.shown.empty())
    throw Error(std::format("{} holds no whole frame: copy it from the camera again", file.string()));
  for (int frame = 0; frame < listing.shown.size(); ++frame) listing.packets[listing.shown[frame]].frame = frame;

  VideoIndex index{.file = file,
                   .shape = demuxer.shape(),
                   .starts = find_starts(listing.packets),
                   .tick_s = demuxer.video().time_base,
                   .ticks = rising_ticks(listing)};
  index.truncated = breaks_off(demuxer, listing, index.interval_s());
  index.packets = std::move(listing.packets);
  return index;
}

}  // namespace egotrack
