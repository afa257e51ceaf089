#include "egotrack/jobs/track.h"

#include <algorithm>
#include <format>
#include <map>
#include <opencv2/core/utility.hpp>
#include <set>

#include "egotrack/bags/deep_seed_matcher.h"
#include "egotrack/bags/face_tracking.h"
#include "egotrack/core/errors.h"
#include "egotrack/crowd/crowd.h"
#include "egotrack/jobs/erase.h"
#include "egotrack/jobs/exclude.h"
#include "egotrack/jobs/follow_observe.h"
#include "egotrack/jobs/link.h"
#include "egotrack/jobs/played_files.h"
#include "egotrack/jobs/study_models.h"
#include "egotrack/jobs/trace.h"
#include "egotrack/jobs/track_bodies.h"
#include "egotrack/jobs/track_gaze.h"
#include "egotrack/jobs/track_inputs.h"
#include "egotrack/jobs/track_lost_inputs.h"
#include "egotrack/jobs/track_observe.h"
#include "egotrack/jobs/track_pictures.h"
#include "egotrack/jobs/track_steps.h"
#include "egotrack/jobs/upright_footage.h"
#include "egotrack/matching/deep_matcher.h"
#include "egotrack/models/model_store.h"
#include "egotrack/people/targets.h"
#include "egotrack/people/within_events.h"
#include "egotrack/study/study_erasures.h"
#include "egotrack/study/study_review.h"
#include "egotrack/study/study_targets.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

void check(const TrackOptions& options) {
  changed({}, options.settings);
  if (options.study.empty()) throw UsageError("The study needs a folder. Name one with -o.");
  Study::check_place(options.study);
  if (options.inputs.empty() && !Study::exists(options.study)) {
    throw UsageError(
        std::format("{} holds no study yet. Name a video or a folder of photos to track.", options.study.string()));
  }
  if (options.device != Device::cpu) make_deep_matcher(options.device);  // Throws without a usable GPU.
}

bool is_continuous(const Input& input) { return input.footage.recording.medium == Medium::video; }

bool names_one_file(const fs::path& trace) { return trace.extension() == ".json"; }

void prepare_trace(const fs::path& trace, std::size_t recordings) {
  if (names_one_file(trace) && recordings > 1) {
    throw UsageError(std::format("--trace {} holds one recording, and there are {}. Name a folder instead.",
                                 trace.string(), recordings));
  }
  std::error_code error;
  fs::create_directories(names_one_file(trace) ? fs::absolute(trace).parent_path() : trace, error);
  if (error) throw Error(std::format("{} cannot be made: {}. Choose another place.", trace.string(), error.message()));
}

// One run of the command. Each step does what the study still lacks.
class Run {
 public:
  // Whatever can be refused without the study is refused before there is one.
  Run(const TrackOptions& options, const Progress& progress)
      : options_(options),
        progress_(progress),
        sources_(scan_inputs(options, left_out_)),
        asked_models_(options.models.empty() && Study::exists(options.study)
                          ? std::nullopt
                          : std::optional(open_models(options.models, progress))),
        study_(Study::open_to_write(options.study)),
        settings_(changed(from_stored(study_.settings()), options.settings)) {}

  // Records the inputs, models and settings. The study drops whatever they put out of date, so they are checked first.
  void admit() {
    const std::optional<ModelSet> models_before = study_.models();
    if (!models_before && !asked_models_) asked_models_ = open_models("", progress_);
    if (models_before && options_.models.empty()) asked_models_.reset();  // Another command made the study first.
    const bool new_models = asked_models_ && (!models_before || !asked_models_->continues(*models_before));
    const bool new_tracks = changes_tracks(from_stored(study_.settings()), settings_);
    const bool new_link = from_stored(study_.settings()).link != settings_.link;
    const bool retimes_all = !options_.camera.empty() && sources_.empty();
    const bool redoes_all = new_tracks || retimes_all || (!options_.trace.empty() && sources_.empty());
    if (!sources_.empty() || asked_models_ || redoes_all) refuse_if_stripped(study_, options_.study);

    inputs_ = recognise_inputs(std::exchange(sources_, {}), options_, study_, notices_);
    spare_hidden_footage(inputs_, study_, left_out_);
    const std::size_t named = inputs_.size();
    add_study_inputs(inputs_, study_, new_models || redoes_all, retimes_all ? options_.camera : CameraOptions{});
    if (options_.only) std::erase_if(inputs_, [&](const Input& input) { return input.id != options_.only; });
    if (!options_.trace.empty())
      prepare_trace(options_.trace, inputs_.size() - std::ranges::count_if(inputs_, is_continuous));
    if (new_models || (new_tracks && settings_.method == Method::faces)) {
      if (std::ranges::all_of(inputs_, is_continuous)) {
        video_observer();
      } else {
        observer();
      }
    }

    if (asked_models_ || new_link) study_.save_models(models(), new_models || new_link);
    study_.save_settings(to_stored(settings_), new_tracks);
    for (Input& input : inputs_) save_input(study_, input);
    for (const Input& input : std::span(inputs_).first(named)) set_targets_only(study_, *input.id, false);
    apply_exclusions(study_);
    if (new_link) compact(study_);
  }

  Admission admission() const {
    Admission admitted{.left_out = left_out_, .notices = notices_};
    for (const Input& input : inputs_) admitted.recordings.push_back(*input.id);
    return admitted;
  }

  // Pass 1: pixels to observations.
  void observe() {
    const bool embeds = recognises_faces(settings_.method);
    std::vector<FramesToObserve> work;
    for (const Input& input : inputs_) {
      if (has_targets_only(study_, *input.id)) {
        observe_targets(study_, *input.id, embeds ? &models() : nullptr, progress_);
        continue;
      }
      // Without stored vectors, whatever is to be tracked must be observed whole.
      std::vector<int> frames = study_.frames_to_observe(*input.id, holds_vectors() ? needs_tracking(input) : embeds);
      if (frames.empty()) continue;
      photos_observed_[*input.id] = std::max<int>(photos_observed_[*input.id], frames.size());
      work.push_back({&input, std::move(frames)});
    }
    if (work.empty()) return;
    study_.save_models(models(), false);  // The set may have gained files since the study was made.
    Observers observers;
    for (const auto& [input, frames] : work) {
      if (is_continuous(*input)) observers.videos = &video_observer();
      if (!is_continuous(*input)) observers.photos = &observer();
    }
    if ((observers.photos ? observers.photos->device() : observers.videos->device()) != options_.device) {
      notices_.emplace_back("The networks ran on the CPU, because this ONNX Runtime was built without CUDA.");
    }
    const auto keep = [&](const Input& input, const std::vector<ObservedFrame>& chunk) {
      study_.save_observations(*input.id, chunk);
      if (!holds_vectors()) return;
      for (const ObservedFrame& seen : chunk) held_[*input.id][seen.frame] = seen.observation;
    };
    observe_frames(work, observers, keep, progress_);
  }

  // Frames that prove not to be upright are turned, and observed again.
  void observe_upright() {
    for (bool turned = true; std::exchange(turned, false);) {
      observe();
      for (Input& input : inputs_) {
        if (!needs_tracking(input) || has_targets_only(study_, *input.id)) continue;
        turned |= turn_upright(study_, *input.id, input.footage, [&] { return detectors_for(input); }, progress_);
      }
    }
  }

  // Pass 2: observations to events and tracks.
  void track() {
    for (const Input& input : inputs_) {
      if (!needs_tracking(input) || tracked_.contains(*input.id)) continue;
      track_recording(*input.id);
      tracked_.insert(*input.id);
    }
  }

  // A recording whose files change under a pass is left unfinished, and the pass goes on with the others.
  void complete(void (Run::*pass)()) {
    try {
      (this->*pass)();
    } catch (const Error&) {
      if (!drop_changed_inputs(inputs_, left_out_)) throw;
      complete(pass);
    }
  }

  void read_gaze() { update_gaze(study_); }

  // Pass 3: tracks to persons.
  void link() { link_study(study_); }

  TrackSummary write_outputs() {
    TrackSummary summary = write_study_outputs(study_, options_.study);
    summary.failures.failed = left_out_;
    summary.damaged.insert(summary.damaged.begin(), left_out_.begin(), left_out_.end());
    for (auto recording = summary.recordings.begin(); const RecordingId id : study_.tracked_recordings()) {
      recording->photos_observed = photos_observed_[id];
      if (id == options_.only || std::ranges::count(inputs_, id, &Input::id) > 0)
        summary.failures.add(recording->failures);
      recording++->tracked = tracked_.contains(id);
    }
    refuse_if_nothing_was_read(summary);
    summary.notices.insert(summary.notices.end(), notices_.begin(), notices_.end());
    return summary;
  }

 private:
  bool needs_tracking(const Input& input) const {
    return !options_.trace.empty() || !std::ranges::binary_search(study_.tracked_recordings(), *input.id);
  }
  bool holds_vectors() const { return settings_.link == LinkScope::event; }

  // The networks are loaded only by a run that needs them.
  const ModelSet& models() {
    if (asked_models_) return *asked_models_;
    const ModelSet recorded = *study_.models();
    asked_models_ = reopen_models(recorded, progress_);
    if (asked_models_->kind == ModelSet::Kind::bundled) asked_models_->notice = recorded.notice;  // Why it stood in.
    return *asked_models_;
  }
  const Observer& observer() {
    return observer_ ? *observer_ : observer_.emplace(models(), settings_.method, options_.device);
  }
  const VideoObserver& video_observer() {
    return video_observer_ ? *video_observer_ : video_observer_.emplace(models(), options_.device);
  }

  TurnDetectors detectors_for(const Input& input) {
    if (!is_continuous(input)) return {&observer().detector()};
    return {&video_observer().face_detector(), video_observer().body_detector()};
  }

  EbotResult run_method(const Analysis& analysis, const FrameSource& photos, const Progress& progress) {
    const auto& [recording, observations, events, tracks] = analysis;
    if (settings_.method == Method::faces) {
      return track_faces(observations, events, photos, observer().detector(), settings_.ebot,
                         default_means(*study_.models()), progress);
    }
    const DeepSeedMatcher matcher(photos, observations, settings_.ebot, options_.device);
    return track_with_ebot(observations, events, matcher, settings_.ebot, progress);
  }

  std::vector<Track> track_photos(const Analysis& analysis, const FrameSource& photos) {
    const Recording& recording = analysis.recording;
    const Progress progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
      progress_(std::format("{}: {}", recording.name, stage), done, total);
    };
    EbotResult result = run_method(analysis, photos, progress);
    if (const fs::path& trace = options_.trace; !trace.empty()) {
      const fs::path file = names_one_file(trace) ? trace : trace / (recording.name + ".json");
      write_trace(file, recording, settings_.ebot, result.trace);
    }
    return std::move(result.tracks);
  }

  void track_recording(RecordingId id) {
    Analysis analysis{study_.footage(id).recording, study_.observations(id, Vectors::all)};
    auto& [recording, observations, events, tracks] = analysis;
    for (auto& [frame, observation] : std::exchange(held_[id], {})) observations[frame] = std::move(observation);
    events = find_events(recording, observations, settings_.events);
    const auto is_damaged = [](const Observation& seen) { return seen.condition == Condition::damaged; };
    if (std::ranges::all_of(observations, is_damaged)) return study_.save_tracks(id, events, {}, {});

    keep_played_times(study_, id, recording);
    const auto frames = open_frames(recording);
    if (!has_targets_only(study_, id)) {
      tracks = recording.medium == Medium::video ? track_crowd(recording, observations, events)
                                                 : track_photos(analysis, *frames);
    }
    tracks = with_targets(analysis, targets_of(study_, id));
    drop_withdrawn_sightings(analysis);
    if (holds_vectors()) settle_within_events(analysis, {study_.models()->kind, recognises_faces(settings_.method)});
    if (recording.medium != Medium::video && settings_.method == Method::faces && models().finds_bodies()) {
      study_.save_models(models(), false);
      add_body_sightings(analysis, *frames, models(), options_.device, !holds_vectors());
    }
    study_.save_tracks(id, events, tracks, take_pictures(analysis, *frames, kept_photos(study_, id)));
  }

  const TrackOptions& options_;
  const Progress& progress_;
  std::vector<FailedFile> left_out_;
  std::vector<Source> sources_;  // Until they are admitted.
  std::vector<Input> inputs_;
  std::optional<ModelSet> asked_models_;  // A study's own are opened only when they are needed.
  Study study_;
  TrackSettings settings_;
  std::optional<Observer> observer_;
  std::optional<VideoObserver> video_observer_;

  std::map<RecordingId, std::map<int, Observation>> held_;  // With the vectors that the study does not keep.
  std::map<RecordingId, int> photos_observed_;
  std::set<RecordingId> tracked_;
  std::vector<std::string> notices_;
};

}  // namespace

void refuse_if_nothing_was_read(const TrackSummary& summary) {
  if (!std::ranges::all_of(summary.recordings, &RecordingSummary::all_damaged)) return;
  if (summary.damaged.empty())
    throw Error("The study has no finished recording. Name a video or a folder of photos to track.");
  throw Error(std::format("Nothing could be read. {}: {}", summary.damaged[0].file, summary.damaged[0].cause));
}

Admission admit(const TrackOptions& options, const Progress& progress) {
  check(options);
  cv::setNumThreads(0);
  Run run(options, progress);
  run.admit();
  run.read_gaze();
  return run.admission();
}

TrackSummary track(const TrackOptions& options, const Progress& progress) {
  check(options);
  cv::setNumThreads(0);  // oneTBB is the one pool.
  try {
    Run run(options, progress);
    run.admit();
    run.complete(&Run::observe_upright);
    run.complete(&Run::track);
    run.read_gaze();
    run.link();
    return run.write_outputs();
  } catch (...) {
    Study::rethrow_explained(options.study);
  }
}

}  // namespace egotrack
