#pragma once

#include "egotrack/jobs/export.h"

namespace egotrack {

// The studies are read one at a time, and no file is replaced unless all of them could be.
std::vector<std::filesystem::path> export_tables(const ExportRequest& request, const Progress& progress);

}  // namespace egotrack
