#pragma once

#include "egotrack/jobs/eval.h"
#include "egotrack/jobs/eval_inputs.h"

// The part of `eval` that concerns a single target.
namespace egotrack {

// Empty unless the truth has one. Adds a notice if the sequence's length and rate had to be assumed.
std::optional<TargetScores> score_single_target(const FoundBoxes& found, std::span<const TrueBox> true_boxes,
                                                const EvalTruth& truth, std::vector<std::string>& notices);

// Writes success.svg and precision.svg, and returns their paths.
std::vector<std::filesystem::path> write_target_plots(const Evaluation& evaluation,
                                                      const std::filesystem::path& folder);

}  // namespace egotrack
