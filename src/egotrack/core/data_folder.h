#pragma once

#include <filesystem>

namespace egotrack {

// share/egotrack, beside the bin/ or lib/ that holds this code. So a build or an installation can be moved as a whole.
const std::filesystem::path& data_folder();

}  // namespace egotrack
