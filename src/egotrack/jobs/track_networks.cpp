#include "egotrack/jobs/track_networks.h"

#include "egotrack/jobs/study_models.h"

namespace egotrack {

const ModelSet& Networks::models() {
  if (files_ == Files::checked) return models_;
  ModelSet reopened = reopen_models(models_, progress_);
  if (reopened.kind == ModelSet::Kind::bundled) reopened.notice = models_.notice;  // Why it stood in.
  files_ = Files::checked;
  return models_ = std::move(reopened);
}

const Observer& Networks::for_photos() {
  if (!for_photos_) for_photos_ = std::make_unique<Observer>(models(), method_, device_);
  return *for_photos_;
}

const VideoObserver& Networks::for_videos() {
  if (!for_videos_) for_videos_ = std::make_unique<VideoObserver>(models(), device_);
  return *for_videos_;
}

TurnDetectors Networks::detectors_for(const Recording& recording) {
  if (recording.medium != Medium::video) return {&for_photos().detector()};
  return {&for_videos().face_detector(), for_videos().body_detector()};
}

}  // namespace egotrack
