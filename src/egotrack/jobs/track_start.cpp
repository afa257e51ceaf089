// What a run of track is to do, and all that it can refuse beforehand.
#include <algorithm>
#include <format>
#include <opencv2/core/utility.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/erase.h"
#include "egotrack/jobs/exclude.h"
#include "egotrack/jobs/trace.h"
#include "egotrack/jobs/track_lost_inputs.h"
#include "egotrack/jobs/track_run.h"
#include "egotrack/matching/deep_matcher.h"
#include "egotrack/models/model_store.h"
#include "egotrack/study/study_erasures.h"
#include "egotrack/study/study_targets.h"

namespace egotrack {
namespace {

// How a request differs from what the study was made with.
struct Novelty {
  bool names_models = false;
  bool models = false, tracks = false, link = false;
};

void check_track_options(const TrackOptions& options) {
  changed({}, options.settings);
  Study::check_place(options.study);
  if (options.inputs.empty() && !Study::exists(options.study)) {
    throw UsageError(
        std::format("{} holds no study yet. Name a video or a folder of photos to track.", options.study.string()));
  }
  if (options.device != Device::cpu) make_deep_matcher(options.device);  // Throws without a usable GPU.
}

// The named footage comes first, and then what the study has that is unfinished or out of date. Returns how much was
// named.
std::size_t choose_inputs(TrackRun& run, std::span<const Source> sources, const Novelty& novelty) {
  const TrackOptions& options = run.options;
  const bool retimes_all = !options.camera.empty() && sources.empty();
  const bool redoes_all = novelty.tracks || retimes_all || (!options.trace.empty() && sources.empty());
  if (!sources.empty() || novelty.names_models || redoes_all) refuse_if_stripped(run.study, options.study);

  run.inputs = recognise_inputs(sources, options, run.study, run.notices);
  spare_hidden_footage(run.inputs, run.study, run.left_out);
  const std::size_t named = run.inputs.size();
  add_study_inputs(run.inputs, run.study, novelty.models || redoes_all, retimes_all ? options.camera : CameraOptions{});
  if (options.only) std::erase_if(run.inputs, [&](const Input& input) { return input.id != options.only; });
  return std::min(named, run.inputs.size());
}

// The study drops whatever the request puts out of date, so the means to make it anew are tried first.
void try_means(TrackRun& run, const Novelty& novelty) {
  const std::size_t streams = run.inputs.size() - std::ranges::count_if(run.inputs, is_continuous);
  if (!run.options.trace.empty()) prepare_trace(run.options.trace, streams);
  if (!novelty.models && !(novelty.tracks && run.settings.method == Method::faces)) return;
  if (streams == 0) {
    run.networks.for_videos();
  } else {
    run.networks.for_photos();
  }
}

void record_request(TrackRun& run, std::size_t named, const Novelty& novelty) {
  Study& study = run.study;
  if (novelty.names_models || novelty.link) study.save_models(run.networks.models(), novelty.models || novelty.link);
  study.save_settings(to_stored(run.settings), novelty.tracks);
  for (Input& input : run.inputs) save_input(study, input);
  for (const Input& input : std::span(run.inputs).first(named)) set_targets_only(study, *input.id, false);
  apply_exclusions(study);
  if (novelty.link) compact(study);
}

}  // namespace

TrackRun start_run(const TrackOptions& options, const Progress& progress) {
  // Whatever can be refused without the study is refused before there is one.
  check_track_options(options);
  cv::setNumThreads(0);  // oneTBB is the one pool.
  std::vector<FailedFile> left_out;
  const std::vector<Source> sources = scan_inputs(options, left_out);
  std::optional<ModelSet> asked;
  if (!options.models.empty() || !Study::exists(options.study)) asked = open_models(options.models, progress);

  Study study = Study::open_to_write(options.study);
  const std::optional<ModelSet> recorded = study.models();
  if (!recorded && !asked) asked = open_models("", progress);
  if (recorded && options.models.empty()) asked.reset();  // Another command made the study first.
  const TrackSettings before = from_stored(study.settings()), settings = changed(before, options.settings);
  const Novelty novelty{.names_models = asked.has_value(),
                        .models = asked && (!recorded || !asked->continues(*recorded)),
                        .tracks = changes_tracks(before, settings),
                        .link = before.link != settings.link};
  Networks networks(asked ? *asked : *recorded, asked ? Networks::Files::checked : Networks::Files::as_recorded,
                    settings.method, options.device, progress);

  TrackRun run{options, progress, std::move(study), settings, std::move(networks), std::move(left_out)};
  const std::size_t named = choose_inputs(run, sources, novelty);
  try_means(run, novelty);
  record_request(run, named, novelty);
  for (const Input& input : run.inputs) run.work[*input.id] = {};
  if (options.only) run.work[*options.only] = {};
  return run;
}

}  // namespace egotrack
