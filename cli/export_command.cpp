#include <format>
#include <map>
#include <memory>

#include "command.h"
#include "egotrack/jobs/export.h"

namespace egotrack::cli {

void add_export(CLI::App& app) {
  const auto request = std::make_shared<ExportRequest>();
  CLI::App& command = add_command(app, "export", "Write a study's people for another tool", [request](const Progress&) {
    const auto files = export_study(*request);
    const std::string what = files.size() == 1 ? files.front().string()
                                               : std::format("{} files in {}", files.size(), request->folder.string());
    return Summary{std::format("Wrote {}\n", what), {{"files", files}}};
  });
  command.add_option("study", request->study, "The study's folder")->required()->type_name("STUDY");
  command.add_option("--to", request->format, "The format: " + export_format_names())->required()->type_name("FORMAT");
  command.add_option("-o,--output", request->folder, "The folder that gets a file for each recording")
      ->required()
      ->type_name("FOLDER");
  add_choice(command, "--boxes", std::map<std::string, BoxKind>{{"face", BoxKind::face}, {"body", BoxKind::body}},
             request->boxes, "face or body (default: bodies for a video, faces for photos)");
  command.footer("Example: egotrack export study --to mot -o results/");
}

}  // namespace egotrack::cli
