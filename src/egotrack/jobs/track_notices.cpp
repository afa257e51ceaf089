#include "egotrack/jobs/track_notices.h"

#include <algorithm>
#include <format>
#include <map>
#include <tuple>

#include "egotrack/jobs/exclude.h"
#include "egotrack/jobs/footage.h"
#include "egotrack/jobs/upright_footage.h"
#include "egotrack/output/wording.h"
#include "egotrack/people/timeline.h"
#include "egotrack/study/study_erasures.h"
#include "egotrack/study/study_side_files.h"
#include "egotrack/study/study_targets.h"

namespace egotrack {
namespace {

using Notices = std::vector<std::string>;

// A recording's last photo may stand for a little of the next one's time.
constexpr double kSeamS = 60;

void note_sources(const Study& study, std::span<const KnownFootage> known, Notices& notices) {
  const std::vector<RecordingId> tracked = study.tracked_recordings();
  std::map<std::pair<std::filesystem::path, std::filesystem::path>, std::string> first_from;
  for (const auto& [id, footage] : known) {
    const std::string& name = footage.recording.name;
    if (const auto [first, is_first] = first_from.try_emplace({footage.source, footage.recording.folder}, name);
        !is_first) {
      notices.push_back(std::format("{} and {} come from the same place but share no photo, so both are counted.",
                                    first->second, name));
    }
    if (!std::ranges::binary_search(tracked, id)) {
      const std::string why = is_gone(footage) ? ", and its footage is no longer at " + footage.source.string() : "";
      notices.push_back(std::format("{} is left out: it is unfinished{}.", name, why));
      continue;
    }
    if (!footage.detections.empty()) {
      notices.push_back(std::format("The faces of {} come from {}, not from the detector.", name,
                                    footage.detections.filename().string()));
    }
    if (footage.unread_files > 0) {
      notices.push_back(std::format(
          "{} also holds {} not read. Only videos and ordinary photos, such as JPEG, count.", name,
          counted(footage.unread_files, "raw or similar file, which is", "raw or similar files, which are")));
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
    if (analysis.recording.medium != Medium::photos) continue;
    untimed += Timeline(analysis.recording).tally({0, static_cast<int>(analysis.recording.frames.size())}).untimed;
  }
  if (untimed > 0) {
    notices.push_back(std::format(
        "The time that {} for is unknown, and is in no total: neither EXIF, the names nor the files' own "
        "times show the camera's pace. There, the number of photos alone makes a companion. Give --interval "
        "if you know it.",
        counted(untimed, "photo stands", "photos stand")));
  }
  if (const int count = std::ranges::count_if(analyses, is_timed_by_files); count > 0) {
    notices.push_back(std::format("{} timed by when the files were last changed, which copying or editing can alter.",
                                  counted(count, "recording is", "recordings are")));
  }
}

void note_videos(const Study& study, std::span<const Analysis> analyses, Notices& notices) {
  bool has_crowds = false;
  for (auto analysis = analyses.begin(); const RecordingId id : study.tracked_recordings()) {
    const Recording& recording = analysis++->recording;
    if (has_targets_only(study, id)) {
      notices.push_back(std::format("Only the followed targets were sought in {}. To find everyone, give it to track.",
                                    recording.name));
    } else {
      has_crowds |= recording.medium == Medium::video;
    }
    if (recording.truncated) {
      notices.push_back(std::format("{} breaks off after {}, and is used as far as it goes.", recording.name,
                                    spoken_duration(recording.frames.back().time_s - recording.frames.front().time_s)));
    }
  }
  if (has_crowds && !study.models()->finds_bodies()) {
    notices.emplace_back(
        "These models find no bodies, so videos were tracked by faces alone, and whoever faces away is missed. The "
        "standard models find both.");
  }
}

void note_gaze(const Study& study, Notices& notices) {
  for (const RecordingId id : study.tracked_recordings()) {
    if (std::string notice = gaze_reading_of(study, id).notice; !notice.empty()) notices.push_back(std::move(notice));
  }
}

void note_forgotten(const Study& study, Notices& notices) {
  const std::vector<Forgotten> everyone = forgotten_people(study);
  if (everyone.empty()) return;
  notices.push_back(
      std::format("{} been removed from this study, and time with them counts as if they had not been there.",
                  counted(everyone.size(), "person has", "people have")));
  if (is_stripped(study) || std::ranges::none_of(everyone, [](const Forgotten& who) { return who.face.empty(); }))
    return;
  notices.back() +=
      " Where no face is kept to know them by, they appear as someone new in recordings that are added later.";
}

// A second camera, or a copy that was resized or encoded again, doubles everyone's minutes.
void note_overlaps(std::span<const Analysis> analyses, Notices& notices) {
  using Pair = std::pair<std::size_t, std::size_t>;
  std::vector<std::tuple<double, double, std::size_t>> photos;  // Start, end and recording.
  for (std::size_t index = 0; index < analyses.size(); ++index) {
    const Recording& recording = analyses[index].recording;
    if (!recording.dated) continue;
    const Timeline timeline(recording);
    for (int frame = 0; frame < std::ssize(recording.frames); ++frame) {
      if (const auto end_s = timeline.end_s(frame)) photos.emplace_back(*timeline.start_s(frame), *end_s, index);
    }
  }
  std::ranges::sort(photos);

  std::map<Pair, double> shared_s;
  double covered_until_s = 0;
  std::size_t covered_by = 0;
  for (const auto& [start_s, end_s, recording] : photos) {
    if (start_s < covered_until_s && recording != covered_by) {
      shared_s[std::minmax(recording, covered_by)] += std::min(end_s, covered_until_s) - start_s;
    }
    if (end_s > covered_until_s) covered_until_s = end_s, covered_by = recording;
  }
  for (const auto& [pair, length_s] : shared_s) {
    if (length_s <= kSeamS) continue;
    notices.push_back(std::format("{} and {} cover the same {}, which is counted twice. Is one a copy?",
                                  analyses[pair.first].recording.name, analyses[pair.second].recording.name,
                                  spoken_duration(length_s)));
  }
}

// A copy is skipped when it is added, but an older or a merged study may hold one. Without dates, only the files tell.
void note_undated_copies(std::span<const KnownFootage> known, Notices& notices) {
  std::map<std::vector<std::pair<std::string, std::int64_t>>, std::string> first_with;
  for (const auto& [id, footage] : known) {
    if (footage.recording.dated || (footage.recording.medium != Medium::photos && !footage.recording.timed())) continue;
    std::vector<std::pair<std::string, std::int64_t>> files;
    files.reserve(footage.stamps.size());
    for (std::size_t frame = 0; frame < footage.stamps.size(); ++frame) {
      files.emplace_back(footage.recording.frames[frame].file, footage.stamps[frame].bytes);
    }
    if (const auto [first, is_first] = first_with.emplace(std::move(files), footage.recording.name); !is_first) {
      notices.push_back(std::format("{} and {} hold files of the same names and sizes, and both count. Is one a copy?",
                                    first->second, footage.recording.name));
    }
  }
}

}  // namespace

Notices notices_of(const Study& study, std::span<const Analysis> analyses) {
  const std::vector<KnownFootage> known = known_footage(study);
  Notices notices;
  if (const ModelSet models = *study.models(); !models.notice.empty()) notices.push_back(models.notice);
  if (is_stripped(study)) {
    notices.emplace_back("This study has been stripped of all vectors, pictures, names and paths.");
  } else {
    note_sources(study, known, notices);
  }
  std::ranges::move(exclusion_notices(study, known), std::back_inserter(notices));
  std::ranges::move(turn_notices(study), std::back_inserter(notices));
  note_videos(study, analyses, notices);
  note_gaze(study, notices);
  note_forgotten(study, notices);
  note_clocks(analyses, notices);
  note_overlaps(analyses, notices);
  note_undated_copies(known, notices);
  return notices;
}

}  // namespace egotrack
