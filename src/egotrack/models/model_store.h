#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// A file of the standard set, as its publisher serves it.
struct PublishedModel {
  std::string file_name, job, licence, address, sha256;
};

// Where the standard set comes from, and where it is kept once downloaded.
struct ModelStore {
  std::vector<PublishedModel> published;
  std::filesystem::path cache;  // Empty for a user without a home folder.

  // The publishers' files, or their copies at EGOTRACK_MODEL_MIRROR, cached in XDG_CACHE_HOME or ~/.cache.
  static ModelStore of_user();

  // The set that `choice` names: "standard", "bundled" or a folder. An empty choice means the standard set, or the
  // bundled one with a notice if the standard one cannot be downloaded.
  ModelSet open(const std::string& choice, const Progress& progress = no_progress) const;

  // Whether `folder` has this file with the published contents.
  static bool holds(const std::filesystem::path& folder, const PublishedModel& model);

  // Puts every published file in `folder`, to carry to an offline machine.
  void save(const std::filesystem::path& folder, const Progress& progress = no_progress) const;
};

// `choice`, or EGOTRACK_MODELS if that is empty.
std::string chosen_models(const std::string& choice);

// The chosen set from the user's store.
ModelSet open_models(const std::string& choice, const Progress& progress = no_progress);

}  // namespace egotrack
