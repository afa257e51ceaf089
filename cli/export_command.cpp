#include <format>
#include <map>
#include <memory>

#include "command.h"
#include "egotrack/core/errors.h"
#include "egotrack/jobs/export.h"
#include "egotrack/jobs/typed_words.h"

namespace egotrack::cli {

void add_export(CLI::App& app) {
  const auto request = std::make_shared<ExportRequest>();
  const auto run = [request](const Progress& progress) {
    const auto files = export_study(*request, progress);
    const std::string what = files.size() == 1 ? files.front().string()
                                               : std::format("{} files in {}", files.size(), request->folder.string());
    return Summary{std::format("Wrote {}\n", what), {{"files", files}}};
  };
  CLI::App& command = add_command(app, "export", "Write a study's people as tidy tables, or for another tool", run);
  command.add_option("study", request->studies, "The study's folder. The tables take several")
      ->required()
      ->type_name("STUDY");
  command.add_option("--to", request->format, "The format: " + export_format_names())->required()->type_name("FORMAT");
  command.add_option("-o,--output", request->folder, "The folder that gets the files")->required()->type_name("FOLDER");
  add_choice(command, "--boxes", std::map<std::string, BoxKind>{{"face", BoxKind::face}, {"body", BoxKind::body}},
             request->boxes, "face or body (default: bodies for a video, faces for photos)");
  command.add_option("--tables", request->tables, "Which of them (default: all): " + export_table_names())
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...");
  const auto take_epoch = [request](const std::string& text) {
    request->epoch_s = signed_duration_s(text);
    if (!request->epoch_s) throw UsageError(std::format("--epoch needs a time such as 15s or 5min. Got '{}'.", text));
  };
  command
      .add_option_function<std::string>(
          "--epoch", take_epoch, std::format("The tables' epoch, as 15s, 5min or 1h (default: {}s)", kDefaultEpochS))
      ->type_name("TIME");
  command.footer(
      "Examples: egotrack export study --to elan -o coding/\n"
      "          egotrack export anna ben --to tables --epoch 30s -o tables/");
}

}  // namespace egotrack::cli
