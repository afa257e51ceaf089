#pragma once

#include <filesystem>
#include <span>

#include "egotrack/bags/ebot.h"
#include "egotrack/core/recording.h"

namespace egotrack {

// Writes one recording's tracklets, bags and confidences as JSON, whole or not at all. docs/ebot.md gives the format.
void write_trace(const std::filesystem::path& file, const Recording& recording, const EbotOptions& options,
                 std::span<const EventTrace> trace);

}  // namespace egotrack
