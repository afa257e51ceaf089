#pragma once

#include <filesystem>

namespace egotrack {

struct ReportRequest {
  std::filesystem::path study, file;
  bool pictures = true;
};

// Writes a study's report to a file of the user's choice.
void copy_report(const ReportRequest& request);

}  // namespace egotrack
