#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "egotrack/follow/ego_tracker.h"
#include "egotrack/jobs/track.h"

namespace egotrack {

struct FollowRequest {
  std::filesystem::path video, study;
  // The target is one of these two: a box in the frame at `at_s`, or a photo of someone to look for.
  std::optional<Box> box;
  std::filesystem::path like;
  std::optional<double> at_s;  // From the video's start. By default a box is in the first frame, and a photo anywhere.
  std::string learner;         // One of learner_names(). Empty takes the best that the models allow.
  FollowOptions options;
  CameraOptions camera;
  std::string models;           // As open_models() takes it. Empty keeps the study's set.
  std::filesystem::path trace;  // A CSV file, or a .json one.
};

struct FollowSummary {
  std::string recording, learner;
  Sighting start;
  double start_s = 0;                // From the video's start.
  std::optional<double> similarity;  // Of the start to the photo.
  bool followed = false;             // False if the study had this very target already.
  bool truncated = false;
  int frames = 0, frames_present = 0;
  // The person of the study that it has become, and their time in this recording.
  int person = 0, encounters = 0;
  std::string name;
  Seconds in_view_s;
  TrackSummary study;
};

// Follows one target through a video, makes it a person of the study, and writes the study's tables and report.
FollowSummary follow(const FollowRequest& request, const Progress& progress = no_progress);

}  // namespace egotrack
