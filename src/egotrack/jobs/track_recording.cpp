// Pass 2, for one recording.
#include <algorithm>
#include <format>

#include "egotrack/bags/deep_seed_matcher.h"
#include "egotrack/bags/face_tracking.h"
#include "egotrack/crowd/crowd.h"
#include "egotrack/jobs/exclude.h"
#include "egotrack/jobs/played_files.h"
#include "egotrack/jobs/trace.h"
#include "egotrack/jobs/track_bodies.h"
#include "egotrack/jobs/track_pictures.h"
#include "egotrack/jobs/track_run.h"
#include "egotrack/people/targets.h"
#include "egotrack/people/within_events.h"
#include "egotrack/study/study_review.h"
#include "egotrack/study/study_targets.h"

namespace egotrack {
namespace {

EbotResult run_method(TrackRun& run, const Analysis& analysis, const FrameSource& photos, const Progress& progress) {
  const auto& [recording, observations, events, tracks] = analysis;
  if (run.settings.method == Method::faces) {
    return track_faces(observations, events, photos, run.networks.for_photos().detector(), run.settings.ebot,
                       default_means(*run.study.models()), progress);
  }
  const DeepSeedMatcher matcher(photos, observations, run.settings.ebot, run.options.device);
  return track_with_ebot(observations, events, matcher, run.settings.ebot, progress);
}

std::vector<Track> track_photos(TrackRun& run, const Analysis& analysis, const FrameSource& photos) {
  const Progress progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
    run.progress(std::format("{}: {}", analysis.recording.name, stage), done, total);
  };
  EbotResult result = run_method(run, analysis, photos, progress);
  if (!run.options.trace.empty()) write_trace(run.options.trace, analysis.recording, run.settings.ebot, result.trace);
  return std::move(result.tracks);
}

}  // namespace

void track_recording(TrackRun& run, RecordingId id) {
  Study& study = run.study;
  Analysis analysis{study.footage(id).recording, study.observations(id, Vectors::all)};
  auto& [recording, observations, events, tracks] = analysis;
  for (auto& [frame, observation] : std::exchange(run.held[id], {})) observations[frame] = std::move(observation);
  events = find_events(recording, observations, run.settings.events);
  const auto is_damaged = [](const Observation& seen) { return seen.condition == Condition::damaged; };
  if (std::ranges::all_of(observations, is_damaged)) return study.save_tracks(id, events, {}, {});

  keep_played_times(study, id, recording);
  const auto frames = open_frames(recording);
  const bool video = recording.medium == Medium::video;
  if (!has_targets_only(study, id))
    tracks = video ? track_crowd(recording, observations, events) : track_photos(run, analysis, *frames);
  tracks = with_targets(analysis, targets_of(study, id));
  drop_withdrawn_sightings(analysis);
  if (run.holds_vectors())
    settle_within_events(analysis, {study.models()->kind, recognises_faces(run.settings.method)});
  if (!video && run.settings.method == Method::faces && run.networks.models().finds_bodies()) {
    study.save_models(run.networks.models(), false);
    add_body_sightings(analysis, *frames, run.networks.models(), run.options.device, !run.holds_vectors());
  }
  study.save_tracks(id, events, tracks, take_pictures(analysis, *frames, kept_photos(study, id)));
}

}  // namespace egotrack
