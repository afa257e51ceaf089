#pragma once

#include <string>
#include <vector>

namespace egotrack::cli {

// The first column is set to the left, and the others to the right.
std::string aligned_table(std::string title, std::vector<std::vector<std::string>> rows);

}  // namespace egotrack::cli
