#include "egotrack/jobs/eval.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/exchange/event_table.h"
#include "egotrack/jobs/eval_inputs.h"
#include "egotrack/jobs/eval_target.h"

namespace egotrack {
namespace {

// The boxes of several sequences, each starting after the last frame of the one before.
struct Concatenation {
  std::vector<TrackedBox> result;
  std::vector<TrueBox> truth;
  std::int64_t frames = 0;

  void append(std::span<const TrackedBox> more_result, std::span<const TrueBox> more_truth) {
    const std::int64_t start = frames;
    const auto extend = [&](auto& boxes, auto more) {
      for (auto box : more) {
        box.frame += start;
        frames = std::max(frames, box.frame + 1);
        boxes.push_back(box);
      }
    };
    extend(result, more_result);
    extend(truth, more_truth);
  }
};

template <class Scores>
void pool(std::optional<Scores>& all, const std::optional<Scores>& one) {
  if (one) (all ? *all : all.emplace()) += *one;
}

}  // namespace

void check_results_for_truths(std::size_t results, std::size_t truths) {
  if (results == 1 || results == truths) return;
  throw UsageError(
      std::format("--truth: {} given for {} results. Give one for each, in the same order.", truths, results));
}

Evaluation evaluate(const EvalRequest& request, const Progress& progress) {
  const std::size_t count = request.truths.size();
  check_results_for_truths(request.results.size(), count);

  Evaluation evaluation;
  Concatenation whole;
  std::optional<EvalResult> result;
  for (std::size_t index = 0; index < count; ++index) {
    progress("Scoring", index, count);
    if (index < request.results.size()) result.emplace(request.results[index], request.results.size() < count);
    const EvalTruth truth(request.truths[index]);

    SequenceScores& scores = evaluation.sequences.emplace_back(truth.name);
    if (const auto found = result->boxes_for(truth)) {
      const std::vector<TrueBox> true_boxes = truth.boxes(found->frames);
      scores.tracks = score_tracks(found->boxes, true_boxes);
      scores.target = score_single_target(*found, true_boxes, truth, evaluation.notices);
      if (request.concatenate) whole.append(found->boxes, true_boxes);
    }
    if (const auto found = result->events_for(truth)) {
      const std::vector<Event> true_events = read_events(truth.events_file, found->recording);
      scores.events = score_events(found->events, true_events, found->recording.frames.size());
    }
    if (!scores.tracks && !scores.events) {
      throw UsageError(std::format("{} and {}: one has tracks and the other events. Give the study as the result.",
                                   result->path().string(), request.truths[index].string()));
    }
    pool(evaluation.all.tracks, scores.tracks);
    pool(evaluation.all.events, scores.events);
    pool(evaluation.all.target, scores.target);
  }
  if (request.concatenate && evaluation.all.tracks) evaluation.all.tracks = score_tracks(whole.result, whole.truth);
  if (!request.plots.empty()) evaluation.plots = write_target_plots(evaluation, request.plots);
  return evaluation;
}

}  // namespace egotrack
