#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "egotrack/models/lean_plan.h"
#include "egotrack/models/network.h"

namespace egotrack {

// The file's network, checked against `spec`, with the spec's free axes.
// Fills in the names that the spec leaves open. Throws Error if it does not fit.
std::string runnable_onnx(const std::filesystem::path& path, NetworkSpec& spec);

// Likewise, for a LeanNetwork. Empty if it cannot run this network.
std::optional<lean::Plan> lean_plan(const std::filesystem::path& path, NetworkSpec spec);

// The arrays of floats in a file that this project wrote, by name.
std::map<std::string, cv::Mat> read_onnx_tables(const std::filesystem::path& path);

}  // namespace egotrack
