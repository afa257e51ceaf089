// exclude and strip. The third erasure, forget, is an action of `people`.
#include <format>
#include <memory>

#include "command.h"
#include "egotrack/jobs/erase.h"
#include "egotrack/jobs/exclude.h"
#include "egotrack/output/wording.h"

namespace egotrack::cli {
namespace {

Summary tell_of(const ExcludeSummary& done) {
  Summary summary{{}, {{"exclusions", nlohmann::json::array()}, {"frames", done.frames}, {"notices", done.notices}}};
  for (const auto& [number, description] : done.orders) {
    summary.text += std::format("{}. {}\n", number, description);
    summary.json["exclusions"].push_back({{"number", number}, {"description", description}});
  }
  summary.text += done.orders.empty()
                      ? "Nothing is withdrawn.\n"
                      : std::format("Withdrawn in all: {} of the study's, and any that it is given later.\n",
                                    counted(done.frames, "frame"));
  for (const std::string& notice : done.notices) summary.text += notice + '\n';
  return summary;
}

}  // namespace

void add_exclude(CLI::App& app) {
  const auto request = std::make_shared<ExcludeRequest>();
  CLI::App& command = add_command(app, "exclude", "Withdraw photos or a range of time, before or after tracking",
                                  [request](const Progress& progress) { return tell_of(exclude(*request, progress)); });
  command.add_option("study", request->study, "The study's folder, which may be new")->required()->type_name("STUDY");
  command.add_option("paths", request->paths, "Photos, videos or folders")->type_name("PATH");
  command.add_option("--from", request->from, "On the camera's clock, or from the start of a video that is named")
      ->type_name("TIME");
  command.add_option("--to", request->to, "The end, which is included")->type_name("TIME");
  command.add_option("--lift", request->lift, "Take back the exclusion with this number")->type_name("N");
  command.footer(
      "With the study alone, it lists what is withdrawn.\n\nExamples:\n"
      "egotrack exclude study monday/0042.jpg monday/0043.jpg\n"
      "egotrack exclude study --from \"2025-03-03 12:00\" --to 12:30\n"
      "egotrack exclude study walk.mp4 --from 1:10 --to 2:00");
}

void add_strip(CLI::App& app) {
  const auto folders = std::make_shared<std::pair<std::filesystem::path, std::filesystem::path>>();
  CLI::App& command = add_command(
      app, "strip", "Remove all vectors, pictures, names and paths from a study, and keep its numbers",
      [folders](const Progress&) {
        const std::string stripped = strip(folders->first, folders->second).string();
        return Summary{std::format("Stripped {}. Its times, boxes, person numbers and roles remain.\n", stripped),
                       {{"study", stripped}}};
      });
  command.add_option("study", folders->first, "The study's folder")->required()->type_name("STUDY");
  command
      .add_option("-o,--output", folders->second, "Strip a copy in this new folder. Without it, there is no way back")
      ->check([](const std::string& text) { return text.empty() ? "The copy needs a name" : ""; })
      ->type_name("COPY");
}

}  // namespace egotrack::cli
