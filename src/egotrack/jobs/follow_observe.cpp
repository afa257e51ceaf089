#include "egotrack/jobs/follow_observe.h"

#include <algorithm>
#include <map>

#include "egotrack/core/errors.h"
#include "egotrack/events/scene.h"
#include "egotrack/jobs/exclude.h"
#include "egotrack/jobs/track_pictures.h"
#include "egotrack/media/undamaged.h"
#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_embedder.h"
#include "egotrack/people/targets.h"
#include "egotrack/study/study_targets.h"

namespace egotrack {
namespace {

constexpr int kGlanceSide = 320, kPortraitSide = 960;
constexpr std::size_t kPortraits = 16, kLeastFramesApart = 10;

// The surest sighting in each of a few equal parts of them.
std::vector<Sighting> surest_throughout(std::span<const Sighting> sightings) {
  const std::size_t parts = std::min(sightings.size() / kLeastFramesApart + 1, kPortraits);
  std::vector<Sighting> surest;
  for (std::size_t part = 0; part < parts && !sightings.empty(); ++part) {
    const std::size_t begin = part * sightings.size() / parts, end = (part + 1) * sightings.size() / parts;
    surest.push_back(std::ranges::max(sightings.subspan(begin, end - begin), {}, &Sighting::confidence));
  }
  return surest;
}

// Frames observed again, with the faces of the targets.
std::vector<ObservedFrame> take_portraits(std::span<const FollowedTarget> targets,
                                          std::span<const Observation> observations, const FrameSource& frames,
                                          const ModelSet& models) {
  std::map<int, std::vector<Sighting>> by_frame;
  for (const FollowedTarget& target : targets) {
    for (const Sighting& sighting : surest_throughout(target.sightings)) by_frame[sighting.frame].push_back(sighting);
  }
  const auto detector = load_face_detector(models);
  const auto embedder = load_face_embedder(models);
  std::vector<ObservedFrame> portraits;
  for (const auto& [frame, sightings] : by_frame) {
    const std::optional<Picture> picture = undamaged(frames, frame, kPortraitSide);
    if (!picture) continue;
    ObservedFrame portrait{frame, observations[frame], true};
    std::vector<Detection> faces = detector->detect(*picture), &kept = portrait.observation.faces;
    std::erase_if(faces, [](const Detection& face) { return face.score < FaceDetector::kClearScore; });
    kept.clear();
    for (const Sighting& sighting : sightings) {
      const auto fit = [&](const Detection& face) { return fit_to_target({.face = face.box}, sighting); };
      const auto own = std::ranges::max_element(faces, {}, fit);
      if (own == faces.end() || fit(*own) < kLeastTargetFit) continue;
      embedder->embed(*picture, kept.emplace_back(*own));
      portrait.face_pictures.push_back(face_jpeg(*picture, own->box));
      faces.erase(own);
    }
    portraits.push_back(std::move(portrait));
  }
  return portraits;
}

}  // namespace

Glances::Glances(const Recording& recording, const FrameSource& frames)
    : frames_(frames), due_(recording.frames.size()), seen_(recording.frames.size(), {.faces_sought = false}) {
  const auto second_of = [&](int frame) { return std::floor(recording.frames[frame].time_s); };
  for (int frame = 0; frame < std::ssize(due_); ++frame) {
    due_[frame] = frame == 0 || recording.medium != Medium::video || second_of(frame) != second_of(frame - 1);
  }
}

Picture Glances::read(int frame, int long_side) const {
  const std::scoped_lock lock(mutex_);
  Observation& seen = seen_.at(frame);
  try {
    Picture picture = frames_.read(frame, long_side);
    if (due_[frame] && seen.scene.empty()) {
      seen.width = picture.full_size.width;
      seen.height = picture.full_size.height;
      seen.scene = describe_scene(picture.bgr);
      if (!is_usable(picture.bgr)) seen.condition = Condition::unusable;
    }
    return picture;
  } catch (const Error& damage) {
    seen.condition = Condition::damaged;
    seen.damage = damage.what();
    throw;
  }
}

std::vector<ObservedFrame> Glances::observed(std::span<const FollowedTarget> targets, const Progress& progress) const {
  std::vector<ObservedFrame> all;
  all.reserve(seen_.size());
  Observation latest{.faces_sought = false};  // Stands for the frames up to the next glance.
  for (int frame = 0; frame < std::ssize(seen_); ++frame) {
    const Observation& seen = seen_[frame];
    if (due_[frame] && seen.scene.empty() && seen.condition != Condition::damaged) {
      progress("Looking at frames", frame, seen_.size());
      undamaged(*this, frame, kGlanceSide);
    }
    if (!seen.scene.empty()) {
      latest = seen;
      latest.scene.clear();
    }
    all.push_back({frame, due_[frame] || seen.condition == Condition::damaged ? seen : latest, true});
  }
  for (const FollowedTarget& target : targets) {
    for (const Sighting& sighting : target.sightings) {
      Condition& condition = all[sighting.frame].observation.condition;
      if (condition == Condition::unusable) condition = Condition::usable;
    }
  }
  return all;
}

void observe_targets(Study& study, RecordingId id, const ModelSet* models, const Progress& progress) {
  if (std::ranges::count(study.tracked_recordings(), id) > 0) return;
  const Recording recording = study.footage(id).recording;
  const std::vector<FollowedTarget> targets = targets_of(study, id);
  const auto frames = open_permitted_frames(study, study.footage(id));
  if (!study.frames_to_observe(id, false).empty()) {
    study.save_observations(id, Glances(recording, *frames).observed(targets, progress));
  }
  if (!models) return;
  study.save_observations(id, take_portraits(targets, study.observations(id, Vectors::all), *frames, *models));
}

}  // namespace egotrack
