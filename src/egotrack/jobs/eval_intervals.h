#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/exchange/interval_persons.h"
#include "egotrack/metrics/time_scores.h"

// A study's time with each person, against a lab's own coding.
namespace egotrack {

// One of the lab's persons and one of the study's, or either alone.
struct PersonAgreement {
  std::optional<std::string> coded_as;
  std::optional<int> person;
  std::string label;  // The study's.
  bool paired_by_name = false;
  TimeAgreement time;
};

struct CodedAgreement {
  std::vector<PersonAgreement> people;
  TimeAgreement anyone;  // Whether someone was there, whoever it was.

  TimeAgreement summed() const;
  // Over the lab's persons.
  std::optional<double> mean_absolute_error_s() const;
};

struct IntervalScores {
  std::string name;
  std::map<Coded, CodedAgreement> by_coded;
};

struct IntervalEvaluation {
  std::vector<IntervalScores> sequences;  // One for each truth.
  IntervalScores all{"all"};
  std::vector<std::string> notices;
};

// Whether they are files of intervals. Throws UsageError if only some are.
bool are_intervals(std::span<const std::filesystem::path> truths);

// `studies` has one for each truth, or one for all.
IntervalEvaluation evaluate_intervals(std::span<const std::filesystem::path> studies,
                                      std::span<const std::filesystem::path> truths, const IntervalOptions& options,
                                      const Progress& progress = no_progress);

}  // namespace egotrack
