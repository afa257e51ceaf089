#include "egotrack/jobs/eval_target.h"

#include <algorithm>
#include <format>
#include <functional>

#include "egotrack/core/errors.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/exchange/sequence_info.h"
#include "egotrack/output/line_plot.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr double kAssumedFramesPerS = 30;

SequenceInfo info_of(const Recording& recording) {
  const int frames = recording.frames.size();
  const double span_s = recording.frames.back().time_s - recording.frames.front().time_s;
  return {frames, span_s > 0 ? (frames - 1) / span_s : 1};
}

SequenceInfo assumed_info(std::span<const TrackedBox> result, std::span<const TrueBox> truth) {
  std::int64_t last = std::ranges::max(truth, {}, &TrueBox::frame).frame;
  for (const TrackedBox& box : result) last = std::max(last, box.frame);
  return {static_cast<int>(last + 1), kAssumedFramesPerS};
}

// A line for each sequence, and one for all if there are several. Each is named with the figure that sums it up.
template <class Points, class Figure>
std::vector<LinePlot::Line> lines_of(const Evaluation& evaluation, Points points, Figure figure) {
  std::vector<LinePlot::Line> lines;
  const auto add = [&](const SequenceScores& scores, bool prominent) {
    const auto shares = std::invoke(points, *scores.target);
    lines.push_back({std::format("{} [{:.3f}]", scores.name, std::invoke(figure, *scores.target)),
                     {shares.begin(), shares.end()},
                     prominent});
  };
  for (const SequenceScores& scores : evaluation.sequences)
    if (scores.target) add(scores, false);
  if (lines.size() > 1) add(evaluation.all, true);
  return lines;
}

}  // namespace

std::optional<TargetScores> score_single_target(const FoundBoxes& found, std::span<const TrueBox> true_boxes,
                                                const EvalTruth& truth, std::vector<std::string>& notices) {
  if (!has_single_target(true_boxes)) return std::nullopt;
  const fs::path file = truth.folder / "seqinfo.ini";
  std::optional<SequenceInfo> info = found.recording ? info_of(*found.recording) : read_sequence_info(file);
  if (!info) {
    info = assumed_info(found.boxes, true_boxes);
    notices.push_back(
        std::format("{}: returns and ghosts assume {} frames at {} a second. Give seqLength and frameRate in {}.",
                    truth.name, info->frames, info->frames_per_s, file.string()));
  }
  const int frames = std::max(info->frames, assumed_info({}, true_boxes).frames);
  return score_target(found.boxes, true_boxes, frames, info->frames_per_s);
}

std::vector<fs::path> write_target_plots(const Evaluation& evaluation, const fs::path& folder) {
  if (!evaluation.all.target)
    throw UsageError("--plots: these are plots of a single target, and no truth has exactly one id. Leave it out.");
  const LinePlot success{"Success plot [AUC]", "Overlap threshold (IoU)", "Share of frames", 1,
                         lines_of(evaluation, &TargetScores::success_plot, &TargetScores::auc)};
  const LinePlot precision{"Precision plot [at 20 pixels]", "Centre error threshold (pixels)", "Share of frames",
                           TargetScores::kDistances - 1,
                           lines_of(evaluation, &TargetScores::precision_plot, &TargetScores::precision)};
  std::error_code failure;  // Writing the first plot then names the cause.
  create_directories(folder, failure);
  std::vector files{folder / "success.svg", folder / "precision.svg"};
  write_whole_file(files[0], as_svg(success));
  write_whole_file(files[1], as_svg(precision));
  return files;
}

}  // namespace egotrack
