#pragma once

#include <memory>

#include "egotrack/jobs/observe_video.h"
#include "egotrack/jobs/observer.h"
#include "egotrack/jobs/upright_look.h"

namespace egotrack {

// The networks of one run of track. Each is loaded when it is first asked for, as most later runs need none.
class Networks {
 public:
  enum class Files { checked, as_recorded };

  Networks(ModelSet models, Files files, Method method, Device device, const Progress& progress)
      : models_(std::move(models)), files_(files), method_(method), device_(device), progress_(progress) {}

  const ModelSet& models();
  const Observer& for_photos();
  const VideoObserver& for_videos();
  TurnDetectors detectors_for(const Recording& recording);

 private:
  ModelSet models_;
  Files files_;
  Method method_;
  Device device_;
  const Progress& progress_;
  std::unique_ptr<Observer> for_photos_;
  std::unique_ptr<VideoObserver> for_videos_;
};

}  // namespace egotrack
