#include "egotrack/media/video.h"

#include <algorithm>
#include <cmath>

#include "egotrack/core/errors.h"
#include "egotrack/media/video_index.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtensions = "3gp,avi,flv,m2ts,m4v,mkv,mov,mp4,mpeg,mpg,mts,mxf,ogv,ts,webm,wmv";
constexpr double kMaxVideoIntervalS = 0.5;

bool is_from_gopro(const Demuxer& video) { return video.tag("handler_name").find("GoPro") != std::string::npos; }

// From "2023-05-09T12:41:46+0100", with or without a colon in the zone.
std::optional<double> final_zone_s(const std::string& time) {
  const std::size_t sign = time.find_last_of("+-T");
  return sign == std::string::npos ? std::nullopt : parse_zone(time.substr(sign));
}

std::optional<VideoStart> stated_start(const fs::path& file, const Demuxer& video) {
  const std::string apples = video.tag("com.apple.quicktime.creationdate");
  if (const auto local_s = find_date_and_time(apples))
    return VideoStart{*local_s, "quicktime-creationdate", false, final_zone_s(apples)};
  // A name holds the local time, except on Google's phones.
  const std::string stem = file.stem().string();
  if (const auto named_s = find_date_and_time(stem)) return VideoStart{*named_s, "path", stem.starts_with("PXL_")};
  // This should be UTC, but a GoPro writes what its clock shows.
  if (const auto created_s = find_date_and_time(video.tag("creation_time")))
    return VideoStart{*created_s, "creation_time", !is_from_gopro(video)};
  return std::nullopt;
}

// Android notes the rate at which a time-lapse was taken.
std::optional<double> stated_interval_s(const Demuxer& video, double playing_interval_s) {
  const double interval_s = 1 / std::strtod(video.tag("com.android.capture.fps").c_str(), nullptr);
  return std::isfinite(interval_s) && interval_s > 2 * playing_interval_s ? std::optional(interval_s) : std::nullopt;
}

}  // namespace

bool is_video(const fs::path& path) {
  std::error_code unreachable;
  return av_match_ext(path.filename().c_str(), kExtensions) && !fs::is_directory(path, unreachable);
}

std::optional<VideoHeader> read_video_header(const fs::path& file) try {
  const Demuxer video(file);
  const AVStream& stream = video.video();
  return VideoHeader{.shape = video.shape().as_picture(),
                     .start = stated_start(file, video),
                     .length_s = stream.duration > 0 ? stream.duration * av_q2d(stream.time_base) : 0,
                     .cut_short = video.lists_more_than_it_holds()};
} catch (const Error&) {
  return {};
}

Take read_video(const fs::path& file) {
  const VideoIndex index = index_video(file);
  const Demuxer video(file);
  const auto interval_s = stated_interval_s(video, index.interval_s());
  const bool time_lapse = interval_s || index.interval_s() > kMaxVideoIntervalS;
  Take take{{.name = file.stem().string(),
             .folder = fs::canonical(fs::absolute(file).parent_path()),
             .dated = false,
             .medium = time_lapse ? Medium::time_lapse : Medium::video,
             .truncated = index.truncated,
             .camera = is_from_gopro(video) ? "GoPro" : ""}};
  const std::string name = file.filename().string();
  for (int frame = 0; frame < index.frame_count(); ++frame)
    take.recording.frames.push_back(
        {name, interval_s ? frame * *interval_s : index.elapsed_s(frame), TimeSource::elapsed});
  if (const std::optional<VideoStart> start = stated_start(file, video)) set_start(take, *start);
  return take;
}

std::vector<double> played_times_s(const fs::path& file) {
  const VideoIndex index = index_video(file);
  std::vector<double> times_s(index.frame_count() + 1);
  for (int frame = 0; frame <= index.frame_count(); ++frame) times_s[frame] = index.elapsed_s(frame);
  return times_s;
}

void set_start(Take& take, const VideoStart& start) {
  take.in_utc = start.in_utc;
  take.time_origin = start.origin;
  take.recording.utc_offset_s = start.utc_offset_s;
  take.recording.dated = start.source != TimeSource::elapsed;
  for (const double first_s = take.recording.frames.front().time_s; Frame& frame : take.recording.frames) {
    frame.time_s = start.time_s + (frame.time_s - first_s);
    frame.time_source = start.source;
  }
}

void append_part(Take& whole, const Take& part) {
  std::ranges::copy(part.recording.frames, std::back_inserter(whole.recording.frames));
  std::ranges::copy(part.notices, std::back_inserter(whole.notices));
  whole.recording.truncated |= part.recording.truncated;
}

}  // namespace egotrack
