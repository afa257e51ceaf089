#pragma once

#include <string_view>

namespace egotrack {

std::string_view version();

}  // namespace egotrack
