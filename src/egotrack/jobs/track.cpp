#include "egotrack/jobs/track.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/follow_observe.h"
#include "egotrack/jobs/link.h"
#include "egotrack/jobs/track_gaze.h"
#include "egotrack/jobs/track_lost_inputs.h"
#include "egotrack/jobs/track_observe.h"
#include "egotrack/jobs/track_run.h"
#include "egotrack/jobs/track_steps.h"
#include "egotrack/jobs/upright_footage.h"
#include "egotrack/study/study_targets.h"

namespace egotrack {
namespace {

void observe_work(TrackRun& run, std::span<const FramesToObserve> work) {
  run.study.save_models(run.networks.models(), false);  // The set may have gained files since the study was made.
  Observers observers;
  for (const auto& [input, frames] : work) {
    if (is_continuous(*input)) observers.videos = &run.networks.for_videos();
    if (!is_continuous(*input)) observers.photos = &run.networks.for_photos();
  }
  if ((observers.photos ? observers.photos->device() : observers.videos->device()) != run.options.device)
    run.notices.emplace_back("The networks ran on the CPU, because this ONNX Runtime was built without CUDA.");
  const auto keep = [&](const Input& input, const std::vector<ObservedFrame>& chunk) {
    run.study.save_observations(*input.id, chunk);
    if (!run.holds_vectors()) return;
    for (const ObservedFrame& seen : chunk) run.held[*input.id][seen.frame] = seen.observation;
  };
  observe_frames(work, observers, keep, run.progress);
}

void observe_what_is_new(TrackRun& run) {
  const bool embeds = recognises_faces(run.settings.method);
  std::vector<FramesToObserve> work;
  for (const Input& input : run.inputs) {
    const RecordingId id = *input.id;
    if (has_targets_only(run.study, id)) {
      observe_targets(run.study, id, embeds ? &run.networks.models() : nullptr, run.progress);
      continue;
    }
    // Without stored vectors, whatever is to be tracked must be observed whole.
    std::vector<int> frames = run.study.frames_to_observe(id, run.holds_vectors() ? run.needs_tracking(input) : embeds);
    if (frames.empty()) continue;
    run.work[id].frames_observed = std::max<int>(run.work[id].frames_observed, frames.size());
    work.push_back({&input, std::move(frames)});
  }
  if (!work.empty()) observe_work(run, work);
}

// Frames that prove not to be upright are turned, and observed again.
void observe_pass(TrackRun& run) {
  for (bool turned = true; std::exchange(turned, false);) {
    observe_what_is_new(run);
    for (Input& input : run.inputs) {
      if (!run.needs_tracking(input) || has_targets_only(run.study, *input.id)) continue;
      const auto detectors = [&] { return run.networks.detectors_for(input.footage.recording); };
      turned |= turn_upright(run.study, *input.id, input.footage, detectors, run.progress);
    }
  }
}

void track_pass(TrackRun& run) {
  for (const Input& input : run.inputs) {
    if (!run.needs_tracking(input) || run.work[*input.id].tracked) continue;
    track_recording(run, *input.id);
    run.work[*input.id].tracked = true;
  }
}

// A recording whose files change under a pass is left unfinished, and the pass goes on with the others.
void complete(void (*pass)(TrackRun&), TrackRun& run) {
  try {
    pass(run);
  } catch (const Error&) {
    if (!drop_changed_inputs(run.inputs, run.left_out)) throw;
    complete(pass, run);
  }
}

}  // namespace

TrackSummary conclude_run(const Study& study, const std::filesystem::path& folder,
                          const std::map<RecordingId, WorkDone>& work, const std::vector<FailedFile>& left_out) {
  TrackSummary summary = write_study_outputs(study, folder);
  summary.failures.failed = left_out;
  summary.damaged.insert(summary.damaged.begin(), left_out.begin(), left_out.end());
  for (auto next = summary.recordings.begin(); const RecordingId id : study.tracked_recordings()) {
    RecordingSummary& recording = *next++;
    if (!work.contains(id)) continue;
    recording.photos_observed = work.at(id).frames_observed;
    recording.tracked = work.at(id).tracked;
    summary.failures.add(recording.failures);
  }
  if (!std::ranges::all_of(summary.recordings, &RecordingSummary::all_damaged)) return summary;
  if (summary.damaged.empty())
    throw Error("The study has no finished recording. Name a video or a folder of photos to track.");
  throw Error(std::format("Nothing could be read. {}: {}", summary.damaged[0].file, summary.damaged[0].cause));
}

Admission admit(const TrackOptions& options, const Progress& progress) {
  TrackRun run = start_run(options, progress);
  update_gaze(run.study);
  Admission admitted{.left_out = run.left_out, .notices = run.notices};
  for (const Input& input : run.inputs) admitted.recordings.push_back(*input.id);
  return admitted;
}

TrackSummary track(const TrackOptions& options, const Progress& progress) try {
  TrackRun run = start_run(options, progress);
  complete(observe_pass, run);  // Pixels to observations.
  complete(track_pass, run);    // Observations to events and tracks.
  update_gaze(run.study);
  link_study(run.study);  // Tracks to persons.
  TrackSummary summary = conclude_run(run.study, options.study, run.work, run.left_out);
  summary.notices.insert(summary.notices.end(), run.notices.begin(), run.notices.end());
  return summary;
} catch (...) {
  Study::rethrow_explained(options.study);
}

}  // namespace egotrack
