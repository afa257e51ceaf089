// Pupil Labs' Core, Neon and Invisible: a folder for each recording, with the frames' times beside the scene video.
#include <algorithm>
#include <format>
#include <memory>
#include <set>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/card.h"
#include "egotrack/media/pupil_folder.h"
#include "egotrack/media/video.h"

namespace egotrack {
namespace pupil {
namespace {

namespace fs = std::filesystem;

// Core numbers a day's recordings 000, 001 and so on, within a folder for the day.
std::string recording_name(const fs::path& folder) {
  std::string name = folder.filename().string();
  const bool tells_little = name.find_first_not_of("0123456789") == std::string::npos || name == "exports";
  const bool has_parent = folder.parent_path().has_filename();
  if (!has_parent || !tells_little || name.size() > std::string_view("exports").size()) return name;
  return recording_name(folder.parent_path()) + '-' + name;
}

std::string make_of(const Folder& folder, const std::string& video) {
  constexpr int kInvisiblesWidth = 1088;
  if (video_shape(folder.path() / video).width == kInvisiblesWidth) return "Pupil Invisible";
  return folder.is_core() ? "Pupil Core" : "Pupil Neon";
}

// Neon's times need no info.json, though it gives a start where they are lost.
std::optional<RecordingStart> read_start(const Folder& folder, std::vector<std::string>& notices) try {
  const fs::path file = folder.info_file();
  if (!file.empty()) return parse_info(read_side_file(file, kLargestSideJsonMb), file);
  throw Error(
      std::format("{}: info.player.json is missing. Copy the recording's whole folder.", folder.path().string()));
} catch (const Error& error) {
  if (folder.is_core()) notices.push_back(std::format("{} Until then the recording has no date.", error.what()));
  return {};
}

// Frames past the last timestamp keep the video's pace.
void take_times(Take& part, std::span<const Nanoseconds> times, const fs::path& file) {
  std::vector<Frame>& frames = part.recording.frames;
  if (times.size() != frames.size()) {
    part.notices.push_back(
        std::format("{} has {} timestamps for {} frames. They are paired from the start, so check "
                    "that the video has not been cut.",
                    file.string(), times.size(), frames.size()));
  }
  double ahead_s = 0;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (i < times.size()) ahead_s = (times[i] - times[0]) / kNanosecondsPerS - frames[i].time_s;
    frames[i].time_s += ahead_s;
  }
}

// `start` ties the eye tracker's clock to UTC. Without it, that clock is taken as it is.
Take read_part(const Folder& folder, const std::string& video, const std::optional<RecordingStart>& start) {
  Take part = read_video(folder.path() / video);
  set_start(part, {});
  try {
    const std::vector<Nanoseconds> times = read_frame_times(folder, video);
    const fs::path file = folder.times_file(video);
    const RecordingStart tie = start.value_or(RecordingStart{});
    take_times(part, times, file);
    set_start(part, {.time_s = tie.utc_s + (times[0] - tie.time) / kNanosecondsPerS,
                     .origin = file.filename().string(),
                     .in_utc = true,
                     .source = TimeSource::log});
  } catch (const Error& error) {
    part.notices.push_back(std::format("{} Until then its frames are timed by the video.", error.what()));
    set_start(part, start ? VideoStart{start->utc_s, folder.info_file().filename().string(), true}
                          : VideoStart{.source = TimeSource::elapsed});
  }
  return part;
}

Take read_recording(const Folder& folder, const std::vector<std::string>& videos) {
  constexpr double kFrameS = 1 / 30.0;
  std::vector<std::string> notices;
  const std::optional<RecordingStart> start = read_start(folder, notices);
  Take whole = read_part(folder, videos.front(), start);
  for (const std::string& video : std::span(videos).subspan(1)) {
    Take part = read_part(folder, video, start);
    const Frame& last = whole.recording.frames.back();
    if (part.recording.frames.front().time_s <= last.time_s || !whole.recording.dated)
      set_start(part, {.time_s = last.time_s + kFrameS, .source = last.time_source});
    append_part(whole, part);
  }
  if (!start && folder.is_core()) set_start(whole, {.source = TimeSource::elapsed});
  whole.notices.insert(whole.notices.end(), notices.begin(), notices.end());
  whole.recording.name = recording_name(folder.path());
  whole.recording.camera = make_of(folder, videos.front());
  return whole;
}

// A part that cannot be read, or that has another size, ends a recording.
std::vector<std::vector<std::string>> runs_of_parts(const Folder& folder) {
  const std::vector<std::string>& videos = folder.scene_videos();
  if (videos.size() == 1) return {videos};
  std::vector<std::vector<std::string>> runs;
  std::optional<VideoHeader> before;
  for (const std::string& video : videos) {
    const std::optional<VideoHeader> header = read_video_header(folder.path() / video);
    if (!before || !header || !before->leads_into(*header)) runs.emplace_back();
    runs.back().push_back(video);
    before = header;
  }
  return runs;
}

// `inside` is the file's path in the recording's folder. What a Player writes there shows the same scene again.
Role role_within(const fs::path& inside, Role by_name) {
  static const std::set<std::string> players_folders{"exports", "neon_player", "offline_data"};
  static const std::set<std::string> logs{".csv", ".json", ".npy", ".pldata", ".raw", ".time"};
  if (inside.has_parent_path()) {
    if (!players_folders.contains(lower_case(inside.begin()->string()))) return by_name;
    return by_name == Role::video ? Role::proxy : Role::other;
  }
  if (by_name == Role::video && Folder::is_eye_video(inside.string())) return Role::eye_video;
  if (lower_case(inside.string()) == "audio.mp4") return Role::other;
  return by_name != Role::hidden && logs.contains(lower_case(inside.extension().string())) ? Role::log : by_name;
}

}  // namespace
}  // namespace pupil

void claim_pupil(Card& card) {
  std::set<std::filesystem::path> folders;  // An outer one comes before those within it.
  for (const CardFile& file : card.files) {
    if (file.role == Role::video) folders.insert(std::filesystem::path(file.path).parent_path());
  }
  std::set<std::string> copies;
  for (const std::filesystem::path& place : folders) {
    const auto folder = std::make_shared<pupil::Folder>(place.empty() ? card.folder : card.folder / place);
    const std::string prefix = place.empty() ? "" : place.generic_string() + '/';
    if (folder->scene_videos().empty() || copies.contains(prefix + folder->scene_videos().front())) continue;
    for (CardFile& file : card.files) {
      if (!file.path.starts_with(prefix)) continue;
      file.role = pupil::role_within(file.path.substr(prefix.size()), file.role);
      if (file.role == Role::proxy) copies.insert(file.path);
    }
    for (const std::vector<std::string>& videos : pupil::runs_of_parts(*folder)) {
      CardVideo& recording = card.videos.emplace_back();
      for (const std::string& video : videos) recording.files.push_back(prefix + video);
      recording.read = [folder, videos] { return pupil::read_recording(*folder, videos); };
    }
  }
}

}  // namespace egotrack
