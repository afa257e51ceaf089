#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "egotrack/core/failed_file.h"

namespace egotrack::cli {

inline nlohmann::ordered_json json_of(std::span<const FailedFile> files) {
  auto json = nlohmann::ordered_json::array();
  for (const auto& [file, cause] : files) json.push_back({{"file", file}, {"cause", cause}});
  return json;
}

}  // namespace egotrack::cli
