#include "egotrack/jobs/study_models.h"

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/models/model_store.h"

namespace egotrack {

ModelSet reopen_models(const ModelSet& recorded, const Progress& progress) {
  constexpr const char* way_out = "Name a copy of them with --models, or another set to analyse every photo again.";
  ModelSet models;
  try {
    models = open_models(recorded.name, progress);
  } catch (const Error& error) {
    throw Error(std::format("The study's models cannot be opened ({}). {}", error.what(), way_out));
  }
  if (models.continues(recorded)) return models;
  throw Error(std::format("The study's models ({}) have changed since it was made. {}", recorded.name, way_out));
}

}  // namespace egotrack
