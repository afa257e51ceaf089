// merge, and the summary of `track --parts`, which makes what it merges.
#include <format>
#include <memory>

#include "egotrack/output/wording.h"
#include "failed_files.h"
#include "track_summary.h"

namespace egotrack::cli {

Summary summary_of(const PartsSummary& summary) {
  Summary told{.json = {{"parts", nlohmann::json::array()},
                        {"failed", json_of(summary.failures.failed)},
                        {"notices", summary.notices},
                        {"models", summary.models},
                        {"settings", json_of(summary.settings)}},
               .failure = summary.failures.line()};
  for (const auto& [folder, recording, frames] : summary.parts) {
    told.text += std::format("{}: {}, {} to read\n", folder.string(), recording, counted(frames, "frame"));
    told.json["parts"].push_back({{"folder", folder.string()}, {"recording", recording}, {"frames", frames}});
  }
  for (const auto& [file, cause] : summary.failures.failed) told.text += std::format("Left out {}: {}\n", file, cause);
  for (const std::string& notice : summary.notices) told.text += notice + '\n';
  told.text += summary.parts.empty() ? "Nothing is left to track. " : "Finish each with: egotrack track -o PART\n";
  told.text += "Then: egotrack merge PART... -o STUDY\n";
  return told;
}

void add_merge(CLI::App& app) {
  const auto request = std::make_shared<MergeRequest>();
  CLI::App& command =
      add_command(app, "merge", "Take recordings that were tracked apart into one study",
                  [request](const Progress& progress) { return summary_of(merge(*request, progress)); });
  command.add_option("parts", request->parts, "Finished studies of the same wearer, models and settings")
      ->type_name("PART");
  command.add_option("-o,--output", request->study, "The study's folder: new, empty or a study to add to")
      ->required()
      ->type_name("STUDY");
  command.footer(
      "Example:\negotrack track monday tuesday -o study --parts parts\n"
      "egotrack track -o parts/1.egotrack-part\negotrack track -o parts/2.egotrack-part\n"
      "egotrack merge parts/* -o study");
}

}  // namespace egotrack::cli
