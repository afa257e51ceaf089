#include <format>
#include <memory>

#include "command.h"
#include "egotrack/jobs/models.h"

namespace egotrack::cli {
namespace {

Summary describe(const ModelsSummary& models, bool saved) {
  const std::string folder = models.folder.string();
  Summary summary{std::format("The standard set, in {}:\n", folder), {{"chosen", models.chosen}, {"folder", folder}}};
  for (const auto& [model, present] : models.files) {
    summary.text += std::format("  {:44}{:15}{:12}{}\n", model.file_name, model.job, model.licence,
                                present ? "present" : "not downloaded");
    summary.json["files"].push_back({{"name", model.file_name},
                                     {"job", model.job},
                                     {"licence", model.licence},
                                     {"address", model.address},
                                     {"sha256", model.sha256},
                                     {"present", present}});
  }
  summary.text +=
      saved ? std::format("Use it with: egotrack track --models {} ...\n", folder)
            : std::format("The bundled set is installed with egotrack.\nA new study takes: {}\n", models.chosen);
  return summary;
}

}  // namespace

void add_models(CLI::App& app) {
  const auto request = std::make_shared<ModelsRequest>();
  CLI::App& command = add_command(app, "models", "List the models, or save them for an offline machine",
                                  [request](const Progress& progress) {
                                    return describe(list_models(*request, progress), request->save_to.has_value());
                                  });
  command
      .add_option_function<std::string>(
          "--save", [request](const std::string& folder) { request->save_to = folder; },
          "Download the whole standard set into this folder")
      ->type_name("DIR");
  command.footer("Example: egotrack models --save egotrack-models/");
}

}  // namespace egotrack::cli
