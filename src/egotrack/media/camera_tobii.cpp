// Tobii Pro Glasses 2 and 3: every scene video has the same name, and its start is in a JSON file beside it.
#include <format>
#include <regex>

#include "egotrack/media/card.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/video.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

struct TobiiModel {
  const char *make, *scene_video, *eye_video, *log, *start;
  int depth;  // Of the video's folder within the recording's.
};

constexpr TobiiModel kTobiiModels[] = {
    {"Tobii Pro Glasses 2", "fullstream.mp4", "eyesstream.mp4", "segment.json", "seg_created", 2},
    {"Tobii Pro Glasses 3", "scenevideo.mp4", "eyevideo.mp4", "recording.g3", "created", 0}};

Take read_tobii(const fs::path& video, const TobiiModel& model) {
  constexpr std::size_t kLogBytes = 1 << 16;
  Take take = read_video(video);
  Recording& recording = take.recording;
  fs::path folder = recording.folder;
  for (int up = 0; up < model.depth; ++up) folder = folder.parent_path();
  recording.name = folder.filename().string();
  recording.camera = model.make;

  const fs::path log = recording.folder / model.log;
  const std::string text = read_head(log, kLogBytes);
  std::smatch match;
  std::regex_search(text, match,
                    std::regex(std::format(R"re("{}"\s{{0,9}}:\s{{0,9}}"([^"]{{1,40}})")re", model.start)));
  if (const auto start_s = find_date_and_time(match.str(1))) {
    set_start(take, {*start_s, model.log, true});
  } else {
    take.notices.push_back(
        std::format("{}: does not tell when the recording began, so the video's own start is used.", log.string()));
  }
  return take;
}

}  // namespace

void claim_tobii(Card& card) {
  for (CardFile& file : card.files) {
    if (file.role != Role::video) continue;
    const fs::path path = card.folder / file.path;
    for (const TobiiModel& model : kTobiiModels) {
      const bool scene = path.filename() == model.scene_video, eyes = path.filename() == model.eye_video;
      if (std::error_code absent; !(scene || eyes) || !fs::exists(path.parent_path() / model.log, absent)) continue;
      if (eyes) file.role = Role::eye_video;
      if (scene) card.videos.push_back({{file.path}, [path, model] { return read_tobii(path, model); }});
    }
  }
}

}  // namespace egotrack
