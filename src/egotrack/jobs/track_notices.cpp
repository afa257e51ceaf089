#include "egotrack/jobs/track_notices.h"

#include <algorithm>
#include <format>
#include <map>

#include "egotrack/output/wording.h"
#include "egotrack/people/timeline.h"

namespace egotrack {
namespace {

using Notices = std::vector<std::string>;

void note_sources(const Study& study, Notices& notices) {
  std::map<std::filesystem::path, std::string> first_from;
  for (const RecordingEntry& entry : study.recordings()) {
    if (const auto [first, is_first] = first_from.emplace(entry.source, entry.name); !is_first) {
      notices.push_back(std::format("{} and {} come from the same place but share no photo, so both are counted.",
                                    first->second, entry.name));
    }
    if (!entry.tracked) {
      notices.push_back(std::format("{} is left out: it is unfinished, and its photos are no longer in {}.", entry.name,
                                    entry.source.string()));
    } else if (const auto detections = study.footage(entry.id).detections; !detections.empty()) {
      notices.push_back(std::format("The faces of {} come from {}, not from the detector.", entry.name,
                                    detections.filename().string()));
    }
  }
}

bool is_timed_by_files(const Analysis& analysis) {
  const auto& frames = analysis.recording.frames;
  return 2 * std::ranges::count(frames, TimeSource::file, &Frame::time_source) > frames.size();
}

void note_clocks(std::span<const Analysis> analyses, Notices& notices) {
  int untimed = 0;
  for (const Analysis& analysis : analyses) {
    untimed += Timeline(analysis.recording).tally({0, static_cast<int>(analysis.recording.frames.size())}).untimed;
  }
  if (untimed > 0) {
    notices.push_back(
        std::format("The time that {} for is unknown, and is in no total: neither EXIF, the names nor the files' own "
                    "times show the camera's pace. There, the number of photos alone makes a companion.",
                    counted(untimed, "photo stands", "photos stand")));
  }
  if (const int count = std::ranges::count_if(analyses, is_timed_by_files); count > 0) {
    notices.push_back(std::format("{} timed by when the files were last changed, which copying or editing can alter.",
                                  counted(count, "recording is", "recordings are")));
  }
}

}  // namespace

Notices notices_of(const Study& study, std::span<const Analysis> analyses) {
  Notices notices;
  if (const ModelSet models = *study.models(); !models.notice.empty()) notices.push_back(models.notice);
  note_sources(study, notices);
  note_clocks(analyses, notices);
  return notices;
}

}  // namespace egotrack
