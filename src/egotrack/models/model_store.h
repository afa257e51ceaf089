#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// The set that `choice` names: "standard", "bundled" or a folder. An empty choice means EGOTRACK_MODELS. Without that
// too it means the standard set, or the bundled one with a notice if the standard one cannot be downloaded.
ModelSet open_models(const std::string& choice, const Progress& progress = no_progress);

}  // namespace egotrack
