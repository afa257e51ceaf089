#include "egotrack/media/pupil_gaze.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>

#include "egotrack/core/letter_case.h"
#include "egotrack/core/video_parts.h"
#include "egotrack/media/video.h"

namespace egotrack::pupil {
namespace {

namespace fs = std::filesystem;

// An hour of it can take a gigabyte.
GazeSamples read_gaze_records(const fs::path& file) {
  constexpr std::size_t kBlockBytes = 1 << 20;
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Error(std::format("{}: cannot be read. Check its permissions.", file.string()));
  GazeSamples gaze;
  for (std::string waiting, block(kBlockBytes, '\0'); in.read(block.data(), block.size()).gcount() > 0;) {
    waiting.append(block, 0, in.gcount());
    waiting.erase(0, parse_gaze_records(waiting, gaze, file));
  }
  return gaze;
}

// "gaze ps1.raw" goes with "gaze ps1.time" and "worn ps1.raw".
GazeSamples read_raw_gaze(const Folder& folder, const fs::path& file) {
  const fs::path times = folder.find(file.stem().string() + ".time");
  const fs::path worn = folder.find("worn" + file.filename().string().substr(std::string_view("gaze").size()));
  if (times.empty())
    throw Error(std::format("{}: its .time file is missing. Copy the recording's whole folder.", file.string()));
  return parse_raw_gaze(read_side_file(file), parse_raw_times(read_side_file(times), times),
                        worn.empty() ? "" : read_side_file(worn), file);
}

// In time order, and in shares of the picture.
std::vector<GazeSample> read_samples(const Folder& folder, const fs::path& file, const PictureShape& picture) {
  const std::string kind = lower_case(file.extension().string());
  auto [samples, in_pixels] = kind == ".csv"   ? parse_gaze_table(TextTable(file, kGazeColumns), file)
                              : kind == ".raw" ? read_raw_gaze(folder, file)
                                               : read_gaze_records(file);
  for (GazeSample& sample : samples) {
    if (in_pixels) sample.x /= picture.width, sample.y /= picture.height;
    sample.valid &= std::isfinite(sample.x) && std::isfinite(sample.y);
  }
  // Core writes the samples of each eye as they come.
  if (!std::ranges::is_sorted(samples, {}, &GazeSample::time)) std::ranges::stable_sort(samples, {}, &GazeSample::time);
  return std::move(samples);
}

Nanoseconds median_interval(std::span<const Nanoseconds> times) {
  if (times.size() < 2) return 0;
  std::vector<Nanoseconds> steps(times.size() - 1);
  std::ranges::transform(times.subspan(1), times, steps.begin(), std::minus{});
  const auto middle = steps.begin() + (steps.size() - 1) / 2;
  std::ranges::nth_element(steps, middle);
  return *middle;
}

std::string doubt_about(const Gaze& gaze, const fs::path& file) {
  double valid_s = 0, outside_s = 0;
  for (const std::vector<GazePoint>& frame : gaze) {
    for (const auto [x, y, length_s] : frame) {
      valid_s += length_s;
      if (std::min(x, y) < 0 || std::max(x, y) > 1) outside_s += length_s;
    }
  }
  if (valid_s == 0)
    return std::format("{}: has no valid gaze within the video's time. Is it of this recording?", file.string());
  if (outside_s <= valid_s / 2) return {};
  return std::format("{}: most of its gaze lies outside the picture. Has the video been resized?", file.string());
}

}  // namespace

std::vector<GazeSample> read_gaze_samples(const Folder& folder, const PictureShape& picture) {
  std::vector<GazeSample> all;
  std::vector<std::pair<Nanoseconds, Nanoseconds>> covered;
  for (const fs::path& file : folder.gaze_files()) {
    const std::vector<GazeSample> samples = read_samples(folder, file, picture);
    if (samples.empty()) continue;
    const std::ptrdiff_t before = std::ssize(all);
    std::ranges::copy_if(samples, std::back_inserter(all), [&](const GazeSample& sample) {
      return std::ranges::none_of(covered,
                                  [&](auto span) { return span.first <= sample.time && sample.time <= span.second; });
    });
    std::ranges::inplace_merge(all, all.begin() + before, {}, &GazeSample::time);
    covered.emplace_back(samples.front().time, samples.back().time);
  }
  return all;
}

Gaze gaze_by_frame(std::span<const GazeSample> samples, std::span<const Nanoseconds> frame_times) {
  Gaze gaze(frame_times.size());
  if (frame_times.empty() || samples.size() < 2) return gaze;
  const Nanoseconds reach = median_interval(frame_times) / 2;
  const auto begin = std::ranges::lower_bound(samples, frame_times.front() - reach, {}, &GazeSample::time);
  const auto end = std::ranges::lower_bound(samples, frame_times.back() + reach, {}, &GazeSample::time);
  std::size_t frame = 0;
  for (auto sample = begin; sample != end; ++sample) {
    const auto distance = [&](std::size_t to) { return std::abs(frame_times[to] - sample->time); };
    while (frame + 1 < frame_times.size() && distance(frame + 1) < distance(frame)) ++frame;
    if (!sample->valid || distance(frame) > kFurthestFromFrame) continue;
    const auto next = sample + 1 == samples.end() ? sample : sample + 1;  // The last is as long as the one before.
    const Nanoseconds length = std::min(next->time - (next - 1)->time, kLongestSample);
    gaze[frame].push_back({sample->x, sample->y, static_cast<float>(length / kNanosecondsPerS)});
  }
  return gaze;
}

FoundGaze read_gaze(const Folder& folder, const Recording& recording) try {
  const std::vector<GazeSample> samples =
      read_gaze_samples(folder, video_shape(folder.path() / recording.frames.front().file));
  Gaze gaze(recording.frames.size());
  for (const auto& [file, frames] : parts_of(recording)) {
    std::vector<Nanoseconds> times = read_frame_times(folder, file);
    times.resize(std::min<std::size_t>(times.size(), frames.size()));
    std::ranges::move(gaze_by_frame(samples, times), gaze.begin() + frames.begin);
  }
  std::string doubt = doubt_about(gaze, folder.gaze_files().front());
  return {std::move(gaze), std::move(doubt)};
} catch (const Error& error) {
  return {.notice = std::format("{} Until then {} has no gaze.", error.what(), recording.name)};
}

}  // namespace egotrack::pupil
