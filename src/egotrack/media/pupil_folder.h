#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/media/pupil_formats.h"
#include "egotrack/media/side_files.h"

namespace egotrack::pupil {

// The folder of one recording by Core, Neon or Invisible, as the device, a Player or Pupil Cloud left it.
class Folder {
 public:
  explicit Folder(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

  // The names of the scene camera's files, in the order that they play. None if this is no such folder.
  const std::vector<std::string>& scene_videos() const { return scene_videos_; }
  static bool is_eye_video(const std::string& name);
  // Core's clock begins anywhere. That of the others is UTC.
  bool is_core() const;

  // These two are empty if the file is missing.
  std::filesystem::path times_file(const std::string& scene_video) const;
  std::filesystem::path info_file() const;
  // The best kind that there is. Where two of them cover one moment, the earlier in the list counts.
  std::vector<std::filesystem::path> gaze_files() const;
  // The file of this name, in any letter case, or an empty path.
  std::filesystem::path find(const std::string& name) const;

 private:
  std::vector<std::string> numbered(const char* pattern) const;
  std::vector<std::string> find_scene_videos() const;

  std::filesystem::path path_;
  std::map<std::string, std::string> names_;  // By their lower case.
  std::vector<std::string> scene_videos_;
};

// When each frame of a scene video was taken, strictly rising. The count may differ from that of its frames.
// Throws Error, naming the file, if the times are missing or damaged.
std::vector<Nanoseconds> read_frame_times(const Folder& folder, const std::string& scene_video);

}  // namespace egotrack::pupil
