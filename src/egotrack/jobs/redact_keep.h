#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "egotrack/bags/means.h"
#include "egotrack/core/progress.h"
#include "egotrack/core/recording.h"
#include "egotrack/jobs/observer.h"
#include "egotrack/redact/consent.h"

namespace egotrack::redaction {

// Finds the people who consented by their faces. It tracks everyone, as `track` does in photos: one face seldom tells
// who it is, and a track's faces together do.
class Recogniser {
 public:
  explicit Recogniser(const ModelSet& models);

  // The one face of a photo, or of each photo in a folder. Throws Error unless it is clear whose photo it is.
  std::vector<MeanFace> read_portraits(const std::filesystem::path& path) const;

  KeptPeople find(const Portraits& portraits, const Recording& recording, std::span<const Moment> moments,
                  const Progress& progress) const;

 private:
  MeanFace read_portrait(const std::filesystem::path& file) const;
  Observation observe(const Picture& picture, const Moment& moment) const;

  Observer observer_;
  Means means_;
  double least_cosine_;
};

}  // namespace egotrack::redaction
