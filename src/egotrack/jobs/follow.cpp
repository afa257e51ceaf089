#include "egotrack/jobs/follow.h"

#include <algorithm>
#include <format>
#include <opencv2/core/utility.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/erase.h"
#include "egotrack/jobs/exclude.h"
#include "egotrack/jobs/follow_observe.h"
#include "egotrack/jobs/follow_start.h"
#include "egotrack/jobs/follow_trace.h"
#include "egotrack/jobs/intake.h"
#include "egotrack/jobs/study_models.h"
#include "egotrack/jobs/track_inputs.h"
#include "egotrack/jobs/upright_footage.h"
#include "egotrack/media/video.h"
#include "egotrack/models/model_store.h"
#include "egotrack/motion/camera_motion.h"
#include "egotrack/people/targets.h"
#include "egotrack/study/study_targets.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

void check(const FollowRequest& request) {
  if (request.box.has_value() == !request.like.empty()) {
    throw UsageError("Say whom to follow, either with --box LEFT,TOP,WIDTH,HEIGHT or with --like PHOTO.");
  }
  if (fs::exists(request.video) && !is_video(request.video)) {
    throw UsageError(std::format("{0} is not a video. To find everyone in photos: egotrack track {0} -o {1}",
                                 request.video.string(), request.study.string()));
  }
  Study::check_place(request.study);
  check_trace(request);
}

std::vector<Source> read_followed_video(const FollowRequest& request) {
  std::vector<FailedFile> unreadable;
  std::vector<Source> sources =
      scan_inputs({.inputs = {request.video}, .study = request.study, .camera = request.camera}, unreadable);
  // `track` lists an unreadable video and goes on. Reading it alone throws the cause.
  if (sources.front().videos.empty() || !sources.front().videos.front().damage.empty()) read_video(request.video);
  return sources;
}

// Other models would mean analysing the whole study again, which is not what `follow` was asked for.
ModelSet choose_models(const FollowRequest& request, const std::optional<ModelSet>& recorded,
                       const Progress& progress) {
  if (recorded && request.models.empty()) return reopen_models(*recorded, progress);
  ModelSet models = open_models(request.models, progress);
  if (!recorded || models.continues(*recorded)) return models;
  throw UsageError(std::format(
      "The study was made with other models ({}). Leave out --models, or first run: egotrack track -o {} --models {}",
      recorded->name, request.study.string(), request.models));
}

std::string method_of(const std::string& learner, const FollowOptions& options) {
  return learner + (options.gate ? "" : " --no-gate") + (options.scale ? "" : " --no-scale") +
         (options.steer ? "" : " --no-steer");
}

std::vector<Sighting> sightings_of(std::span<const Followed> followed, bool face) {
  std::vector<Sighting> sightings;
  for (int frame = 0; frame < std::ssize(followed); ++frame) {
    if (followed[frame].state == FollowState::absent) continue;
    Sighting& sighting = sightings.emplace_back(Sighting{.frame = frame, .confidence = followed[frame].confidence});
    (face ? sighting.face : sighting.body) = followed[frame].box;
  }
  return sightings;
}

// One run of the command, up to the target's place in the study. A new study is made only once there is a target.
class FollowRun {
 public:
  FollowRun(const FollowRequest& request, const Progress& progress)
      : request_(request), progress_(progress), sources_(read_followed_video(request)) {
    Study::exists(request.study) ? open_study() : recognise({});
  }

  RecordingId id() const { return *input().id; }
  const std::vector<std::string>& notices() const { return notices_; }

  FollowSummary follow() {
    const Recording& recording = input().footage.recording;
    const auto video = study_ ? open_permitted_frames(*study_, input().footage) : open_frames(recording);
    const int frame = frame_at(request_, recording);
    const Box box = request_.box ? box_within(*request_.box, full_size_at(*video, frame)) : Box{};
    const ModelSet models = choose_models(request_, study_ ? study_->models() : std::nullopt, progress_);
    const std::string learner = request_.learner.empty() ? best_learner(models) : request_.learner;
    const LearnerMaker make_learner = learner_named(learner, {.models = [&] { return ModelSet(models); }});

    const auto [start, similarity] = request_.box ? start_from_box(box, frame, *video, models)
                                                  : start_from_photo(request_, recording, *video, models, progress_);
    FollowedTarget target{start, method_of(learner, request_.options)};
    const bool follows = !recall(target) || !request_.trace.empty();
    const Glances frames(recording, *video);
    std::vector<Followed> followed;
    if (follows) {
      followed =
          follow_target(recording, frames, {start.frame, start.box()}, make_learner, request_.options, progress_);
      target.sightings = sightings_of(followed, target.is_face());
    }

    admit(models);
    if (follows) save(target, frames);
    if (!request_.trace.empty()) write_follow_trace(request_.trace, recording, followed);
    return {.recording = study_->footage(id()).recording.name,
            .learner = learner,
            .start = start,
            .start_s = recording.frames[start.frame].time_s - recording.frames[0].time_s,
            .similarity = similarity,
            .followed = follows,
            .truncated = recording.truncated,
            .frames = static_cast<int>(recording.frames.size()),
            .frames_present = static_cast<int>(target.sightings.size())};
  }

 private:
  const Input& input() const { return input_; }

  void open_study() {
    study_.emplace(Study::open_to_write(request_.study));
    refuse_if_stripped(*study_, request_.study);
    recognise(known_footage(*study_));
  }

  // In a copy of a video that the study has, the target is followed in the original.
  void recognise(const std::vector<KnownFootage>& known) {
    Intake intake = take_in(sources_, request_.camera, known);
    notices_ = intake.notices;
    if (intake.recordings.empty()) {
      sources_ = {read_source(intake.copies.front().original)};
      intake = take_in(sources_, request_.camera, known);
    }
    FoundFootage& found = intake.recordings.at(0);
    input_ = {.footage = std::move(found.footage), .id = found.id};
    if (input_.id) restore_found_turns(*study_, *input_.id, input_.footage);
  }

  cv::Size full_size_at(const FrameSource& video, int frame) const {
    try {
      return video.read(frame, kMotionLongSide).full_size;
    } catch (const Error& damage) {
      throw Error(std::format("{}: {}, or choose another moment with --at.", request_.video.string(), damage.what()));
    }
  }

  // Takes the sightings from the study, if it has followed this very target in this very file.
  bool recall(FollowedTarget& target) const {
    if (!input().id) return false;
    const Footage before = study_->footage(id());
    if (before.stamps != input().footage.stamps || before.recording.frames != input().footage.recording.frames)
      return false;
    for (FollowedTarget& known : targets_of(*study_, id())) {
      if (known.start.frame != target.start.frame || known.start.box() != target.start.box()) continue;
      target.sightings = std::move(known.sightings);
      return known.method == target.method;
    }
    return false;
  }

  void admit(const ModelSet& models) {
    if (!study_) open_study();
    if (!study_->models()) study_->save_models(models, false);
    const bool is_new = !input().id;
    save_input(*study_, input_);
    if (is_new) set_targets_only(*study_, id(), true);
  }

  void save(const FollowedTarget& target, const Glances& frames) {
    save_target(*study_, id(), target);
    if (has_targets_only(*study_, id()))
      study_->save_observations(id(), frames.observed(targets_of(*study_, id()), progress_));
  }

  const FollowRequest& request_;
  const Progress& progress_;
  std::vector<Source> sources_;  // The one video.
  Input input_;
  std::vector<std::string> notices_;
  std::optional<Study> study_;
};

// Says who the target has become: the person of the followed track that holds its start.
void find_person(const Study& study, RecordingId id, FollowSummary& summary) {
  const std::vector<RecordingId> ids = study.tracked_recordings();
  const int recording = std::ranges::find(ids, id) - ids.begin();
  const std::vector<Analysis> analyses = study.analyses();
  const auto fit = [&](const Person& person) {
    double best = 0;
    for (const TrackRef ref : person.tracks) {
      const Track& track = analyses[ref.recording].tracks[ref.track];
      if (ref.recording != recording || !is_followed(track)) continue;
      const auto start = std::ranges::find(track.sightings, summary.start.frame, &Sighting::frame);
      if (start != track.sightings.end()) best = std::max(best, fit_to_target(*start, summary.start));
    }
    return best;
  };
  const std::vector<Person> persons = study.linking().persons;
  const auto person = std::ranges::max_element(persons, {}, fit);
  if (person == persons.end() || fit(*person) == 0) return;

  std::vector<Timeline> timelines;
  timelines.reserve(analyses.size());
  for (const Analysis& analysis : analyses) timelines.emplace_back(analysis.recording);
  const auto presences = find_encounters(analyses, timelines, {&*person, 1}, summary.study.settings.encounters);
  Tally in_view;
  for (const Encounter& encounter : presences.front().encounters) {
    if (encounter.recording != recording) continue;
    ++summary.encounters;
    in_view += encounter.in_view;
  }
  summary.person = person->number;
  summary.name = person->name;
  summary.in_view_s = in_view.seconds();
}

}  // namespace

FollowSummary follow(const FollowRequest& request, const Progress& progress) {
  check(request);
  cv::setNumThreads(0);  // oneTBB is the one pool.
  try {
    std::optional<FollowRun> run(std::in_place, request, progress);
    FollowSummary summary = run->follow();
    const RecordingId id = run->id();
    const std::vector<std::string> notices = run->notices();
    run.reset();  // Which frees the study.
    summary.study = track({.study = request.study, .models = request.models, .only = id}, progress);
    std::ranges::copy(notices, std::back_inserter(summary.study.notices));
    find_person(Study::open_to_read(request.study), id, summary);
    return summary;
  } catch (...) {
    Study::rethrow_explained(request.study);
  }
}

}  // namespace egotrack
