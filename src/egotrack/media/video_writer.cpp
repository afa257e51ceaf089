#include "egotrack/media/video_writer.h"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <opencv2/core.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/core/video_parts.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/media/video_decoder.h"
#include "egotrack/media/video_encoder.h"
#include "egotrack/media/video_sound.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

namespace egotrack {
namespace {

namespace fs = std::filesystem;
using Notices = std::vector<std::string>;

constexpr const char* kWritingStage = "Writing the video";
constexpr int kFramesInFlight = 4;
constexpr double kPrimingS = 0.05;  // A sound decoder needs the packet before the first one that is heard.
constexpr const char* kTimeTags[] = {"creation_time", "com.apple.quicktime.creationdate", "com.android.capture.fps"};

// H.264 needs even sides, and at least one block.
cv::Size padded_size(cv::Size size) {
  return {std::max(size.width + size.width % 2, 16), std::max(size.height + size.height % 2, 16)};
}

cv::Mat padded(const cv::Mat& plane, cv::Size size) {
  if (plane.size() == size) return plane;
  cv::Mat result;
  cv::copyMakeBorder(plane, result, 0, size.height - plane.rows, 0, size.width - plane.cols, cv::BORDER_REPLICATE);
  return result;
}

// The size of the planes for a picture of `size`.
cv::Size planes_size(cv::Size size, Notices& notices) {
  const cv::Size fitting = encodable_size(size), written = padded_size(fitting);
  if (written != size)
    notices.push_back(std::format("The picture was {} from {}x{} to {}x{}, as H.264 needs.",
                                  fitting != size ? "reduced" : "padded", size.width, size.height, written.width,
                                  written.height));
  return fitting;
}

// What a video tells of its picture, besides the pixels.
struct PictureTags {
  AVColorSpace matrix = AVCOL_SPC_BT709;
  AVColorPrimaries primaries = AVCOL_PRI_BT709;
  AVColorTransferCharacteristic transfer = AVCOL_TRC_BT709;
  AVColorRange range = AVCOL_RANGE_MPEG;
  double pixel_width = 1;
};

// The picture's stream of a file that is being written.
class PictureTrack {
 public:
  PictureTrack(Muxer& muxer, cv::Size size, const PictureTags& tags, AVRational tick_s, double frames_per_s)
      : muxer_(muxer),
        stream_(muxer.add_stream(tick_s)),
        tick_s_(tick_s),
        size_(padded_size(size)),
        encoder_(describe(tags), frames_per_s) {}

  void write(const Planes& planes, std::int64_t tick, std::int64_t duration) {
    const av::Packet packet =
        encoder_.encode({padded(planes.luma, size_), padded(planes.blue, size_ / 2), padded(planes.red, size_ / 2)});
    packet->pts = packet->dts = tick;
    packet->duration = duration;
    muxer_.write(*packet, stream_, tick_s_);
  }

 private:
  AVCodecParameters& describe(const PictureTags& tags) {
    AVCodecParameters& video = *stream_.codecpar;
    video.width = size_.width;
    video.height = size_.height;
    video.color_space = tags.matrix;
    video.color_primaries = tags.primaries;
    video.color_trc = tags.transfer;
    video.color_range = tags.range;
    video.sample_aspect_ratio = stream_.sample_aspect_ratio = av_d2q(tags.pixel_width, 1 << 15);
    return video;
  }

  Muxer& muxer_;
  AVStream& stream_;
  AVRational tick_s_;
  cv::Size size_;
  VideoEncoder encoder_;
};

// Makes and writes `count` frames, each step in order. While one frame is encoded, the next ones are made.
void make_and_write(int count, const std::function<VideoFrame(int)>& make,
                    const std::function<void(const VideoFrame&)>& write) {
  std::vector<VideoFrame> ring(kFramesInFlight);  // The pipeline would not free what it holds when a step throws.
  int started = 0;
  const auto first = [&](tbb::flow_control& flow) -> VideoFrame* {
    if (started == count) {
      flow.stop();
      return nullptr;
    }
    VideoFrame& frame = ring[started % kFramesInFlight];
    frame = make(started++);
    return &frame;
  };
  const auto second = [&](VideoFrame* frame) { write(std::exchange(*frame, {})); };
  tbb::parallel_pipeline(kFramesInFlight,
                         tbb::make_filter<void, VideoFrame*>(tbb::filter_mode::serial_in_order, first) &
                             tbb::make_filter<VideoFrame*, void>(tbb::filter_mode::serial_in_order, second));
}

// The frames of one file that are kept, and where they go.
struct Cut {
  VideoIndex index;
  int first = 0;  // The file's first frame among the recording's. The others count from it.
  std::vector<int> frames;
  std::vector<std::int64_t> earlier;  // For each frame of the file, in ticks.
  std::vector<KeptStretch> stretches;

  // Of a frame in the output.
  std::int64_t begin_tick(int frame) const { return index.ticks[frame] - earlier[frame]; }
  std::int64_t end_tick(int frame) const { return index.ticks[frame + 1] - earlier[frame]; }
  double end_s() const { return end_tick(frames.back()) * av_q2d(index.tick_s); }
};

// `start_s` is where the files before it end in the output.
Cut plan_cut(const fs::path& file, FrameRange own, const std::vector<FrameRange>& left_out, double start_s) {
  Cut cut{index_video(file), own.begin};
  const VideoIndex& index = cut.index;
  const int count = index.frame_count();
  std::vector<bool> kept(count, true);
  for (const FrameRange& range : left_out) {
    for (int frame = std::max(range.begin - own.begin, 0); frame < std::min(range.end - own.begin, count); ++frame)
      kept[frame] = false;
  }
  if (count != own.size()) throw Error(std::format("{} has changed meanwhile: run the command again", file.string()));

  // The sound may begin before the picture, and end after it.
  const double tick_s = av_q2d(index.tick_s);
  std::int64_t earlier = index.ticks[0] - std::llround(start_s / tick_s);
  if (const std::int64_t begins = Demuxer(file).container().start_time;
      start_s == 0 && kept[0] && begins != AV_NOPTS_VALUE)
    earlier = std::min(earlier, av_rescale_q(std::max<std::int64_t>(begins, 0), AV_TIME_BASE_Q, index.tick_s));
  const double first_sound_s = start_s == 0 ? earlier * tick_s - kPrimingS : index.ticks[0] * tick_s;
  for (int frame = 0; frame < count; ++frame) {
    cut.earlier.push_back(earlier);
    if (!kept[frame]) {
      earlier += index.ticks[frame + 1] - index.ticks[frame];
      continue;
    }
    cut.frames.push_back(frame);
    if (frame == 0 || !kept[frame - 1])
      cut.stretches.push_back({frame == 0 ? first_sound_s : index.ticks[frame] * tick_s, 0, earlier * tick_s});
    cut.stretches.back().end_s = frame + 1 == count ? INFINITY : index.ticks[frame + 1] * tick_s;
  }
  return cut;
}

// For each file that keeps a frame. Throws Error if none does.
std::vector<Cut> plan_cuts(const Recording& input, const std::vector<FrameRange>& left_out) {
  std::vector<Cut> cuts;
  for (const auto& [file, frames] : parts_of(input)) {
    Cut cut = plan_cut(input.folder / file, frames, left_out, cuts.empty() ? 0 : cuts.back().end_s());
    if (!cut.frames.empty()) cuts.push_back(std::move(cut));
  }
  if (!cuts.empty()) return cuts;
  throw Error(std::format("all of {} is left out, so there is no video to write",
                          (input.folder / input.frames.front().file).string()));
}

// As the decoder's planes will be, once HDR is mapped to the ordinary range.
PictureTags tags_for(const AVCodecParameters& video, const VideoShape& shape, Notices& notices) {
  const double pixel_width = shape.orientation >= 5 ? 1 / shape.pixel_width : shape.pixel_width;
  if (transfer_of(video.color_trc) != Transfer::ordinary) {
    notices.emplace_back("The HDR picture was tone-mapped to 8 bits in the ordinary range, and is tagged BT.709.");
    return {.pixel_width = pixel_width};
  }
  const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(video.format));
  if (layout && layout->comp[0].depth > 8)
    notices.push_back(std::format("The picture was reduced from {} bits to 8.", layout->comp[0].depth));
  const AVColorSpace matrix = video.color_space == AVCOL_SPC_RGB ? kUntaggedMatrix : video.color_space;
  return {matrix, video.color_primaries, video.color_trc, video.color_range, pixel_width};
}

// In memory of its own, which the decoder does not refer to.
Planes editable(const Planes& stored, const VideoShape& shape, cv::Size size) {
  const Planes planes = upright(stored, shape, size);
  return planes.coding.transfer == Transfer::ordinary ? planes.clone() : to_planes(to_bgr(planes));
}

// A GoPro's time of creation is known to be local only by this name.
void copy_time_tags(const Demuxer& input, Muxer& muxer) {
  for (const char* name : kTimeTags)
    if (const std::string value = input.tag(name); !value.empty()) muxer.set_tag(name, value);
  if (input.tag("handler_name").find("GoPro") != std::string::npos) muxer.set_tag("handler_name", "GoPro");
}

}  // namespace

void check_video_name(const fs::path& output) {
  container_for(output);
  if (std::error_code absent; fs::is_directory(output, absent))
    throw UsageError(std::format("{} is a folder: give the video another name", output.string()));
}

WrittenVideo rewrite_video(const Recording& input, const fs::path& output, const std::function<void(VideoFrame&)>& edit,
                           const RewriteOptions& options, const Progress& progress) {
  for (const FilePart& part : parts_of(input)) {
    if (std::error_code absent; fs::equivalent(input.folder / part.file, output, absent))
      throw UsageError(std::format("{} is the input, which is never overwritten: give another name", output.string()));
  }
  check_video_name(output);
  const std::vector<Cut> cuts = plan_cuts(input, options.left_out);
  int done = 0, total = 0;
  for (const Cut& cut : cuts) total += cut.frames.size();

  WrittenVideo written;
  const VideoIndex& first = cuts.front().index;
  const Demuxer source(first.file);
  const VideoShape first_shape = first.shape.turned_by(input.frames[cuts.front().first].turn);
  const cv::Size size = planes_size(first_shape.turned(first_shape.stored), written.notices);
  const PictureTags tags = tags_for(*source.video().codecpar, first_shape, written.notices);
  write_whole_file(output, [&](std::ostream& out) {
    Muxer muxer(output, out);
    PictureTrack picture(muxer, size, tags, first.tick_s, 1 / first.interval_s());
    std::optional<SoundCopy> sound;
    if (options.sound) sound.emplace(first.file, muxer, cuts.front().stretches);
    copy_time_tags(source, muxer);
    muxer.start();

    for (const Cut& cut : cuts) {
      const VideoIndex& index = cut.index;
      if (sound && &index != &first) sound->go_on(index.file, cut.stretches);
      VideoDecoder decoder(index);
      const auto make = [&](int place) {
        const int number = cut.first + cut.frames[place];
        const VideoShape shape = index.shape.turned_by(input.frames[number].turn);
        VideoFrame frame{.number = number, .full_size = shape.full_size()};
        if (const std::optional<Planes> stored = decoder.decode(cut.frames[place])) {
          frame.planes = editable(*stored, shape, size);
          edit(frame);
        }
        return frame;
      };
      const auto write = [&](const VideoFrame& frame) {
        progress(kWritingStage, ++done, total);
        if (frame.planes.luma.empty()) return;
        const int own = frame.number - cut.first;
        const std::int64_t begin = av_rescale_q(cut.begin_tick(own), index.tick_s, first.tick_s);
        const std::int64_t end = av_rescale_q(cut.end_tick(own), index.tick_s, first.tick_s);
        picture.write(frame.planes, begin, end - begin);
        if (sound) sound->copy_until(index.ticks[own + 1] * av_q2d(index.tick_s));
        ++written.frames;
        written.duration_s = end * av_q2d(first.tick_s);
      };
      make_and_write(cut.frames.size(), make, write);
    }
    if (written.frames == 0)
      throw Error(std::format("no frame of {} can be decoded: copy it from the camera again", first.file.string()));
    if (sound) sound->finish(written.notices);
    muxer.finish();
    written.sound = sound && sound->has_sound();
  });
  if (const int lost = total - written.frames; lost > 0)
    written.notices.push_back(std::format("Frames that cannot be decoded were left out: {}.", lost));
  if (const VideoIndex& last = cuts.back().index; last.truncated)
    written.notices.push_back(
        std::format("{} breaks off, and was used as far as it goes.", last.file.filename().string()));
  return written;
}

WrittenVideo write_video(const fs::path& output, int count, double frames_per_s,
                         const std::function<Planes(int)>& picture, const Progress& progress) {
  check_video_name(output);
  if (count < 1 || !(frames_per_s > 0)) throw std::invalid_argument("a video needs a frame, and a rate above 0");
  WrittenVideo written{.frames = count, .duration_s = count / frames_per_s};
  const Planes first = picture(0);
  const cv::Size size = planes_size(first.luma.size(), written.notices);
  write_whole_file(output, [&](std::ostream& out) {
    Muxer muxer(output, out);
    PictureTrack track(muxer, size, {}, av_inv_q(av_d2q(frames_per_s, 1 << 16)), frames_per_s);
    muxer.start();
    make_and_write(
        count, [&](int frame) { return VideoFrame{frame, upright(frame == 0 ? first : picture(frame), {}, size)}; },
        [&](const VideoFrame& frame) {
          track.write(frame.planes, frame.number, 1);
          progress(kWritingStage, frame.number + 1, count);
        });
    muxer.finish();
  });
  return written;
}

}  // namespace egotrack
