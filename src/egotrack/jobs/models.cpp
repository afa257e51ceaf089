#include "egotrack/jobs/models.h"

#include "egotrack/core/errors.h"

namespace egotrack {

ModelsSummary list_models(const ModelsRequest& request, const Progress& progress) {
  if (request.save_to && request.save_to->empty()) throw UsageError("--save needs the name of a folder.");
  const ModelStore store = ModelStore::of_user();
  if (request.save_to) store.save(*request.save_to, progress);

  const std::string chosen = chosen_models("");
  ModelsSummary summary{chosen.empty() ? "standard" : chosen, request.save_to.value_or(store.cache)};
  for (const PublishedModel& model : store.published)
    summary.files.push_back({model, ModelStore::holds(summary.folder, model)});
  return summary;
}

}  // namespace egotrack
