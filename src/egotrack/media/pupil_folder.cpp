#include "egotrack/media/pupil_folder.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <regex>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/video.h"

namespace egotrack::pupil {
namespace {

namespace fs = std::filesystem;

// Names are matched in lower case. A group holds the number of a part.
constexpr const char* kCoreScene = R"(world(?:_(\d{1,6}))?\.(?:mp4|mkv|avi))";
constexpr const char* kPhoneScene = R"((?:neon scene camera|pi world) v\d+ ps(\d{1,6})\.mp4)";
constexpr const char* kCloudScene = R"([0-9a-f]{8}_[\d.]+-[\d.]+\.mp4())";
constexpr const char* kEyes = R"((?:eye[01](?:_\d+)?|(?:neon sensor module|pi left|pi right) v\d+ ps\d+)\.\w+)";
constexpr const char* kTimeTable = "world_timestamps.csv";

fs::path first_of(const Folder& folder, std::initializer_list<std::string> names) {
  for (const std::string& name : names) {
    if (fs::path file = folder.find(name); !file.empty()) return file;
  }
  return {};
}

// The newest first.
std::vector<fs::path> exported_gaze(const fs::path& exports) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& one : fs::directory_iterator(exports, absent)) {
    if (fs::path file = first_of(Folder(one), {"gaze_positions.csv", "gaze.csv"}); !file.empty()) files.push_back(file);
  }
  std::ranges::sort(files, std::greater{});
  return files;
}

}  // namespace

Folder::Folder(fs::path path)
    : path_(std::move(path)), names_(names_in_any_case(path_)), scene_videos_(find_scene_videos()) {}

fs::path Folder::find(const std::string& name) const {
  const auto found = names_.find(lower_case(name));
  return found == names_.end() ? fs::path() : path_ / found->second;
}

std::vector<std::string> Folder::numbered(const char* pattern) const {
  const std::regex wanted(pattern);
  std::multimap<int, std::string> parts;
  for (const auto& [lower, name] : names_) {
    if (std::smatch match; std::regex_match(lower, match, wanted))
      parts.emplace(match.length(1) > 0 ? std::stoi(match[1]) : 0, name);
  }
  const auto in_order = std::views::values(parts);
  return {in_order.begin(), in_order.end()};
}

std::vector<std::string> Folder::find_scene_videos() const {
  const bool from_cloud = !find(kTimeTable).empty() || (!find("gaze.csv").empty() && !find("info.json").empty());
  if (from_cloud || !first_of(*this, {"world_timestamps.npy", "info.player.json", "gaze.pldata", "eye0.mp4"}).empty()) {
    if (std::vector<std::string> videos = numbered(kCoreScene); !videos.empty()) return videos;
  }
  if (!from_cloud) return numbered(kPhoneScene);
  std::vector<std::string> videos = numbered(kCloudScene);
  if (videos.empty()) {  // The user has renamed it.
    for (const auto& [lower, name] : names_) {
      if (is_video(path_ / name) && !is_eye_video(name)) videos.push_back(name);
    }
  }
  return videos.size() == 1 ? videos : std::vector<std::string>{};
}

bool Folder::is_eye_video(const std::string& name) {
  static const std::regex pattern(kEyes);
  return std::regex_match(lower_case(name), pattern);
}

bool Folder::is_core() const {
  return !first_of(*this, {"world_timestamps.npy", "info.player.json", "gaze.pldata", "eye0.mp4", "export_info.csv"})
              .empty();
}

fs::path Folder::times_file(const std::string& scene_video) const {
  const std::string stem = fs::path(scene_video).stem().string();
  const bool first = scene_video == scene_videos_.front();
  return first_of(*this, {stem + "_timestamps.npy", stem + ".time", first ? kTimeTable : ""});
}

fs::path Folder::info_file() const {
  if (fs::path file = first_of(*this, {"info.player.json", "info.json"}); !file.empty()) return file;
  const fs::path above = path_.parent_path();
  return lower_case(above.filename().string()) == "exports" ? Folder(above.parent_path()).info_file() : fs::path();
}

// A Player's export has any calibration that was made after the recording, and Pupil Cloud's gaze has the full rate.
std::vector<fs::path> Folder::gaze_files() const {
  if (fs::path table = first_of(*this, {"gaze.csv", "gaze_positions.csv"}); !table.empty()) return {table};
  if (std::vector<fs::path> exported = exported_gaze(find("exports")); !exported.empty()) return exported;
  if (fs::path whole = first_of(*this, {"gaze.pldata", "gaze_200hz.raw"}); !whole.empty()) return {whole};
  std::vector<fs::path> parts;
  for (const std::string& name : numbered(R"(gaze ps(\d{1,6})\.raw)")) parts.push_back(path_ / name);
  return parts;
}

std::vector<Nanoseconds> read_frame_times(const Folder& folder, const std::string& scene_video) {
  constexpr Nanoseconds kLongestStepBack = 1'000'000'000, kShortestStep = 1000;
  const fs::path file = folder.times_file(scene_video);
  if (file.empty()) {
    throw Error(std::format("{}: its file of timestamps is missing. Copy the recording's whole folder.",
                            (folder.path() / scene_video).string()));
  }
  const std::string kind = lower_case(file.extension().string());
  const auto parse = kind == ".csv" ? parse_time_table : kind == ".npy" ? parse_npy_times : parse_raw_times;
  std::vector<Nanoseconds> times = parse(read_side_file(file), file);
  if (times.empty()) throw Error(std::format("{}: holds no timestamp. Copy it again.", file.string()));
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] < times[i - 1] - kLongestStepBack)
      throw Error(std::format("{}: its timestamps run backwards at entry {}. Copy it again.", file.string(), i + 1));
    times[i] = std::max(times[i], times[i - 1] + kShortestStep);  // A camera's jitter can exchange neighbours.
  }
  return times;
}

}  // namespace egotrack::pupil
