#pragma once

#include <filesystem>
#include <string>

#include "egotrack/models/network.h"

namespace egotrack {

// The file's network, checked against `spec`, with the spec's free axes. Throws Error if it does not fit.
std::string runnable_onnx(const std::filesystem::path& path, const NetworkSpec& spec);

}  // namespace egotrack
