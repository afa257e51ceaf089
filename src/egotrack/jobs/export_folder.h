#pragma once

#include <filesystem>
#include <string_view>

namespace egotrack {

void make_export_folder(const std::filesystem::path& folder);

// Throws Error if there is such a file, and its opening lacks the signature of one that is still as it was exported.
void check_replaceable(const std::filesystem::path& file, std::string_view signature);

}  // namespace egotrack
