#include "egotrack/jobs/track_gaze.h"

#include <algorithm>
#include <format>
#include <map>

#include "egotrack/core/video_parts.h"
#include "egotrack/media/pupil_gaze.h"
#include "egotrack/media/video.h"
#include "egotrack/study/study_side_files.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// Another recording may have taken its place.
bool lies_there_still(const Footage& footage, const pupil::Folder& folder) {
  return std::ranges::all_of(parts_of(footage.recording), [&](const FilePart& part) {
    return std::ranges::count(folder.scene_videos(), part.file) > 0 &&
           FileStamp::of(folder.path() / part.file).bytes == footage.stamps[part.frames.begin].bytes;
  });
}

std::string gaze_stamp(const Recording& recording, const pupil::Folder& folder) {
  std::vector<fs::path> files = folder.gaze_files();
  for (const FilePart& part : parts_of(recording)) {
    files.push_back(folder.times_file(part.file));
    files.push_back(folder.path() / part.file);
  }
  for (const fs::path& gaze : folder.gaze_files()) files.push_back(folder.find(gaze.stem().string() + ".time"));
  std::string stamp = std::to_string(recording.frames.size());
  for (const fs::path& file : files) {
    const auto [bytes, modified_ns] = FileStamp::of(file);
    stamp += std::format(" {}:{}", bytes, modified_ns);
  }
  return stamp;
}

}  // namespace

void update_gaze(Study& study) {
  std::map<fs::path, pupil::Folder> folders;
  for (const RecordingEntry& entry : study.recordings()) {
    if (!is_video(entry.source)) continue;
    const fs::path place = entry.source.parent_path();
    const pupil::Folder& folder = folders.try_emplace(place, place).first->second;
    if (folder.scene_videos().empty()) continue;
    const Footage footage = study.footage(entry.id);
    if (!footage.recording.timed() || !lies_there_still(footage, folder)) continue;

    const GazeReading before = gaze_reading_of(study, entry.id);
    if (folder.gaze_files().empty()) {
      // A file that could not be read has been taken away.
      if (!before.notice.empty()) save_gaze(study, entry.id, gaze_of(study, entry.id), {});
    } else if (const std::string stamp = gaze_stamp(footage.recording, folder); stamp != before.stamp) {
      const auto [gaze, notice] = pupil::read_gaze(folder, footage.recording);
      save_gaze(study, entry.id, gaze, {stamp, notice});
    }
  }
}

}  // namespace egotrack
