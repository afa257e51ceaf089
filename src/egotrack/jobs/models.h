#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/models/model_store.h"

namespace egotrack {

struct ModelsRequest {
  std::optional<std::filesystem::path> save_to;  // Without it, nothing is downloaded.
};

struct ModelsSummary {
  struct File {
    PublishedModel model;
    bool present = false;
  };

  std::string chosen;            // What a new study takes: "standard", "bundled" or a folder.
  std::filesystem::path folder;  // The one that was saved to, or else the user's cache.
  std::vector<File> files;       // The standard set.
};

// Lists the standard set, after saving it if asked to.
ModelsSummary list_models(const ModelsRequest& request, const Progress& progress = no_progress);

}  // namespace egotrack
