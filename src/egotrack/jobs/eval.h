#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/metrics/event_scores.h"
#include "egotrack/metrics/target_scores.h"
#include "egotrack/metrics/track_scores.h"

namespace egotrack {

struct EvalRequest {
  // Each is a MOT file, a folder of them, an event table or a study. There is one for each truth, in the same order, or
  // one folder or study for them all.
  std::vector<std::filesystem::path> results;
  // Each is a MOT file, an event table, or a sequence's folder that holds either or both.
  std::vector<std::filesystem::path> truths;
  // Scores the tracks of all the sequences as those of one, so that keeping an id from one to the next counts.
  bool concatenate = false;
  // The folder that gets the success and precision plots of single targets. Empty for none.
  std::filesystem::path plots;
};

// With whatever the result and the truth both have.
struct SequenceScores {
  std::string name;
  std::optional<TrackScores> tracks;
  std::optional<EventScores> events;
  std::optional<TargetScores> target;  // If the truth has one id.
};

struct Evaluation {
  std::vector<SequenceScores> sequences;  // One for each truth.
  SequenceScores all{"all"};
  std::vector<std::filesystem::path> plots;
  std::vector<std::string> notices;
};

// Throws UsageError unless there is one result, or one for each truth.
void check_results_for_truths(std::size_t results, std::size_t truths);

Evaluation evaluate(const EvalRequest& request, const Progress& progress = no_progress);

}  // namespace egotrack
