#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/exchange/boxes.h"
#include "egotrack/metrics/comparison.h"

// What `eval` makes of the paths that it is given.
namespace egotrack {

// The labels of one sequence.
struct EvalTruth {
  explicit EvalTruth(const std::filesystem::path& path);

  // Throws Error for a box beyond the sequence's `frames`, if their number is known.
  std::vector<TrueBox> boxes(std::optional<int> frames) const;

  std::string name;
  std::filesystem::path folder;                    // The sequence's, where its photos usually are.
  std::filesystem::path tracks_file, events_file;  // One may be empty.
};

struct FoundBoxes {
  std::vector<TrackedBox> boxes;
  std::optional<int> frames;             // A MOT file does not say how many there are.
  const Recording* recording = nullptr;  // A study's, which lasts as long as the EvalResult.
};

struct FoundEvents {
  Recording recording;
  std::vector<Event> events;
};

// What was found in one sequence or several.
class EvalResult {
 public:
  EvalResult(std::filesystem::path path, bool for_several_truths);
  EvalResult(const EvalResult&) = delete;  // It points into itself.

  const std::filesystem::path& path() const { return path_; }

  // Each is empty if this result or the truth has nothing of the kind.
  std::optional<FoundBoxes> boxes_for(const EvalTruth& truth) const;
  std::optional<FoundEvents> events_for(const EvalTruth& truth) const;

 private:
  enum class Kind { study, mot_folder, mot_file, event_table };

  static Kind kind_of(const std::filesystem::path& path);
  const PeopleInRecording& recording_for(const EvalTruth& truth) const;

  std::filesystem::path path_;
  Kind kind_;
  bool for_several_truths_;
  // Of the study, or of the study that the event table lies in.
  std::vector<Analysis> analyses_;
  std::vector<PeopleInRecording> recordings_;
};

}  // namespace egotrack
