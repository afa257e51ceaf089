#pragma once

#include <filesystem>
#include <span>

#include "egotrack/bags/ebot.h"
#include "egotrack/core/recording.h"

namespace egotrack {

// Makes the folder for the traces of so many recordings. `place` is that folder, or a .json file for one recording.
void prepare_trace(const std::filesystem::path& place, std::size_t recordings);

// Writes one recording's tracklets, bags and confidences as JSON, whole or not at all. docs/ebot.md gives the format.
void write_trace(const std::filesystem::path& place, const Recording& recording, const EbotOptions& options,
                 std::span<const EventTrace> trace);

}  // namespace egotrack
