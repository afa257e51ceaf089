#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/exchange/formats.h"

namespace egotrack {

struct ExportRequest {
  std::filesystem::path study, folder;
  std::string format;  // The name of one of export_formats(), in any letter case.
  std::optional<BoxKind> boxes;
};

// "mot, ...", for help and messages.
std::string export_format_names();

// Writes a file for each recording, named after it, and returns their paths.
std::vector<std::filesystem::path> export_study(const ExportRequest& request);

}  // namespace egotrack
