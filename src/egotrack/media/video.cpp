#include "egotrack/media/video.h"

#include <cmath>
#include <ctime>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/media/video_index.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtensions = "3gp,avi,flv,m2ts,m4v,mkv,mov,mp4,mpeg,mpg,mts,mxf,ogv,ts,webm,wmv";
constexpr double kMaxVideoIntervalS = 0.5;

struct Start {
  double time_s = 0;
  bool utc = false;
};

std::optional<Start> stated_start(const fs::path& file, const Demuxer& video) {
  if (const auto local_s = find_date_and_time(video.tag("com.apple.quicktime.creationdate"))) return Start{*local_s};
  // A name holds the local time, except on Google's phones.
  const std::string stem = file.stem().string();
  if (const auto named_s = find_date_and_time(stem)) return Start{*named_s, stem.starts_with("PXL_")};
  // This should be UTC, but a GoPro writes what its clock shows.
  if (const auto created_s = find_date_and_time(video.tag("creation_time")))
    return Start{*created_s, video.tag("handler_name").find("GoPro") == std::string::npos};
  return std::nullopt;
}

double computer_zone_s(double utc_s) {
  const auto time = static_cast<std::time_t>(utc_s);
  std::tm local{};
  localtime_r(&time, &local);
  return local.tm_gmtoff;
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

std::optional<double> assumed_zone_s(const fs::path& file) {
  const std::optional<Start> start = stated_start(file, Demuxer(file));
  return start && start->utc ? std::optional(computer_zone_s(start->time_s)) : std::nullopt;
}

Recording scan_video(const fs::path& file, const VideoClock& clock) {
  if (clock.interval_s && !(*clock.interval_s > 0 && *clock.interval_s <= kSecondsPerDay))
    throw UsageError(std::format("{} s cannot be the time from one frame to the next: give over 0 and up to a day",
                                 *clock.interval_s));
  const VideoIndex index = index_video(file);
  const Demuxer video(file);
  const std::optional<Start> start = stated_start(file, video);
  const double zone_s = start && start->utc ? clock.zone_s.value_or(computer_zone_s(start->time_s)) : 0;
  const double start_s = start ? start->time_s + zone_s : 0;
  const auto interval_s = clock.interval_s ? clock.interval_s : stated_interval_s(video, index.interval_s());
  const bool time_lapse = interval_s || index.interval_s() > kMaxVideoIntervalS;

  Recording recording{.name = file.stem().string(),
                      .folder = fs::canonical(fs::absolute(file).parent_path()),
                      .dated = start.has_value(),
                      .medium = time_lapse ? Medium::time_lapse : Medium::video,
                      .truncated = index.truncated};
  recording.frames.assign(index.frame_count(),
                          {file.filename().string(), start_s, start ? TimeSource::video : TimeSource::elapsed});
  for (int frame = 0; frame < index.frame_count(); ++frame)
    recording.frames[frame].time_s += interval_s ? frame * *interval_s : index.elapsed_s(frame);
  return recording;
}

}  // namespace egotrack
