#pragma once

#include <string>
#include <string_view>

#include "egotrack/core/progress.h"

namespace egotrack {

// The file at an HTTP or HTTPS address. This is the product's only use of the network. Throws Error with the address
// and the cause, within seconds on a machine that is offline. Progress is in kilobytes.
std::string download(const std::string& address, std::string_view stage, const Progress& progress);

}  // namespace egotrack
