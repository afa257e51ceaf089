#include <format>
#include <memory>

#include "command.h"
#include "egotrack/jobs/report.h"

namespace egotrack::cli {

void add_report(CLI::App& app) {
  const auto request = std::make_shared<ReportRequest>();
  CLI::App& command =
      add_command(app, "report", "Write a study's report elsewhere, or without pictures", [request](const Progress&) {
        copy_report(*request);
        return Summary{std::format("Report: {}\n", request->file.string()), {{"report", request->file}}};
      });
  command.add_option("study", request->study, "The study's folder")->required()->type_name("STUDY");
  command.add_option("-o,--output", request->file, "The file to write, ending in .html")->required()->type_name("FILE");
  command.add_flag_callback(
      "--no-pictures", [request] { request->pictures = false; },
      "Leave out every face and photo. Names and times stay");
  command.footer("Example: egotrack report study -o to-share.html --no-pictures");
}

}  // namespace egotrack::cli
