#include "egotrack/jobs/eval_inputs.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "egotrack/core/errors.h"
#include "egotrack/core/text_table.h"
#include "egotrack/exchange/event_table.h"
#include "egotrack/exchange/mot.h"
#include "egotrack/media/photo_stream.h"
#include "egotrack/study/study.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr int kMostBoxesInAFrame = 2000;  // Pairing them takes cubic time at worst.

// Checks one file's rows as they become boxes to score.
class BoxChecker {
 public:
  explicit BoxChecker(const fs::path& file) : file_(file) {}

  TrackedBox checked(const MotRow& row, bool id_counts) {
    if (++boxes_in_[row.frame] > kMostBoxesInAFrame) {
      fail(row, std::format("has over the limit of {} boxes. Leave out the least confident.", kMostBoxesInAFrame));
    }
    if (id_counts && !seen_.emplace(row.frame, row.id).second) {
      fail(row, std::format("has id {} twice. Give each track an id of its own.", row.id));
    }
    // Back in the file's coordinates, so that an overlap of exactly one half rounds as it does for other tools.
    return {row.frame, row.id, {row.box.left + 1, row.box.top + 1, row.box.width, row.box.height}};
  }

  [[noreturn]] void fail(const MotRow& row, const std::string& problem) const {
    throw error_at(file_, row.line, std::format("frame {} {}", row.frame + 1, problem));
  }

 private:
  const fs::path& file_;
  std::map<int, int> boxes_in_;
  std::set<std::pair<int, int>> seen_;
};

std::vector<TrackedBox> result_boxes(const fs::path& file, const std::vector<MotRow>& rows) {
  BoxChecker checker(file);
  std::vector<TrackedBox> boxes;
  boxes.reserve(rows.size());
  for (const MotRow& row : rows) boxes.push_back(checker.checked(row, true));
  return boxes;
}

// MOT17's classes: 1 a pedestrian; 2 on a vehicle, 7 static, 8 a distractor, 12 a reflection; the rest no persons.
TrueBox::Role role_of(const MotRow& row, const BoxChecker& checker) {
  if (row.confidence != 0 && std::abs(row.confidence) < 1) {
    checker.fail(row, std::format("has the confidence {} where a truth has 0 or 1. If this is the truth, write 1 for "
                                  "each box that counts.",
                                  row.confidence));
  }
  if (row.category == -1 || row.category == 1) {
    return row.confidence != 0 ? TrueBox::Role::target : TrueBox::Role::background;
  }
  if (row.category < 1 || row.category > 13) {
    checker.fail(row, std::format("has class {}. Use MOT17's: 1 to track, 8 to ignore.", row.category));
  }
  const bool distracts = row.category == 2 || row.category == 7 || row.category == 8 || row.category == 12;
  return distracts ? TrueBox::Role::distractor : TrueBox::Role::background;
}

// Absolute and with no slash at the end. Links are not followed, as their names are the ones that the user knows.
fs::path spelled_out(const fs::path& path) { return (absolute(path) / "").lexically_normal().parent_path(); }

}  // namespace

EvalTruth::EvalTruth(const fs::path& path) {
  if (is_directory(path)) {
    folder = spelled_out(path);
    name = folder.filename();
    for (const char* place : {"gt/gt.txt", "gt.txt"}) {
      if (exists(path / place)) tracks_file = path / place;
    }
    if (exists(path / "events.csv")) events_file = path / "events.csv";
    if (!tracks_file.empty() || !events_file.empty()) return;
    throw Error(std::format("{}: holds no gt.txt, gt/gt.txt or events.csv. Name the truth's file.", path.string()));
  }
  (is_event_table(path) ? events_file : tracks_file) = path;
  folder = spelled_out(path).parent_path();
  if (folder.filename() == "gt") folder = folder.parent_path();
  name = path.stem() == "gt" || path.stem() == "events" ? folder.filename() : path.stem();
}

std::vector<TrueBox> EvalTruth::boxes(std::optional<int> frames) const {
  BoxChecker checker(tracks_file);
  std::vector<TrueBox> boxes;
  for (const MotRow& row : read_mot(tracks_file)) {
    if (frames && row.frame >= *frames) {
      checker.fail(row, std::format("is beyond the recording's last, {}. Give its own truth.", *frames));
    }
    const TrueBox::Role role = role_of(row, checker);
    boxes.push_back({checker.checked(row, role == TrueBox::Role::target), role});
  }
  return boxes;
}

EvalResult::Kind EvalResult::kind_of(const fs::path& path) {
  if (is_directory(path)) return Study::exists(path) ? Kind::study : Kind::mot_folder;
  return is_event_table(path) ? Kind::event_table : Kind::mot_file;
}

EvalResult::EvalResult(fs::path path, bool for_several_truths)
    : path_(std::move(path)), kind_(kind_of(path_)), for_several_truths_(for_several_truths) {
  if (kind_ == Kind::mot_file && for_several_truths) {
    throw UsageError(
        std::format("{}: is one sequence, but there are several truths. Give a result for each, or their "
                    "folder.",
                    path_.string()));
  }
  const fs::path folder = kind_ == Kind::event_table ? spelled_out(path_).parent_path() : path_;
  if (kind_ == Kind::mot_file || !Study::exists(folder)) return;
  const Study study = Study::open_to_read(folder);
  analyses_ = study.analyses();
  recordings_ = people_by_recording(analyses_, study.linking().persons);
}

std::optional<FoundBoxes> EvalResult::boxes_for(const EvalTruth& truth) const {
  if (truth.tracks_file.empty() || kind_ == Kind::event_table) return std::nullopt;
  if (kind_ == Kind::study) {
    const PeopleInRecording& people = recording_for(truth);
    return FoundBoxes{result_boxes(path_, mot_rows(people)), people.analysis->recording.frames.size(),
                      &people.analysis->recording};
  }
  const fs::path file = kind_ == Kind::mot_folder ? path_ / (truth.name + ".txt") : path_;
  return FoundBoxes{result_boxes(file, read_mot(file))};
}

std::optional<FoundEvents> EvalResult::events_for(const EvalTruth& truth) const {
  if (truth.events_file.empty() || kind_ == Kind::mot_file || kind_ == Kind::mot_folder) return std::nullopt;
  if (!recordings_.empty()) {
    const Analysis& analysis = *recording_for(truth).analysis;
    return FoundEvents{analysis.recording,
                       kind_ == Kind::study ? analysis.events : read_events(path_, analysis.recording)};
  }
  // A table names photos, but boundaries are compared by the number of photos between them.
  FoundEvents found;
  try {
    found.recording = scan_photo_stream(truth.folder);
  } catch (const Error&) {
    throw Error(
        std::format("{}: has no photos beside it to count by. Put it in their folder, or give the study as "
                    "the result.",
                    truth.events_file.string()));
  }
  found.events = read_events(path_, found.recording);
  return found;
}

const PeopleInRecording& EvalResult::recording_for(const EvalTruth& truth) const {
  if (recordings_.size() == 1 && !for_several_truths_) return recordings_.front();
  std::vector<const PeopleInRecording*> beside, named;
  for (const PeopleInRecording& people : recordings_) {
    const Recording& recording = people.analysis->recording;
    std::error_code moved_away;
    if (equivalent(recording.folder, truth.folder, moved_away)) beside.push_back(&people);
    if (recording.name == truth.name) named.push_back(&people);
  }
  // The place comes first: of two folders with one name, the study has renamed one.
  if (beside.size() == 1) return *beside.front();
  if (named.size() == 1) return *named.front();
  throw Error(std::format("{}: has no recording called {}. Name the truth's file or folder after its recording.",
                          path_.string(), truth.name));
}

}  // namespace egotrack
