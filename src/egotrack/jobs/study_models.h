#pragma once

#include "egotrack/core/progress.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// The set that the study was made with, so that new embeddings can be compared with the old.
ModelSet reopen_models(const ModelSet& recorded, const Progress& progress);

}  // namespace egotrack
