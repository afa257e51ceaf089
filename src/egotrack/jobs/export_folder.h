#pragma once

#include <filesystem>
#include <string>

#include "egotrack/jobs/ledger.h"

namespace egotrack {

void make_export_folder(const std::filesystem::path& folder);

// It knows only the files that were exported under the same `owner`.
Ledger export_ledger(const std::filesystem::path& folder, const std::string& owner = "");

// Throws Error unless the ledger allows it.
void check_replaceable(const std::filesystem::path& file, const Ledger& ledger);

}  // namespace egotrack
