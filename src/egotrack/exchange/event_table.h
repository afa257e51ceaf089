#pragma once

#include <filesystem>
#include <vector>

#include "egotrack/core/recording.h"

// A table with a row for each event, and the columns first_photo and last_photo: a truth, or a study's events.csv.
namespace egotrack {

bool is_event_table(const std::filesystem::path& file);

// The recording's events, in order. They may leave photos out, but never overlap. If the table has a column
// "recording" with several names, only the rows with this recording's are read. Throws Error, naming the line.
std::vector<Event> read_events(const std::filesystem::path& file, const Recording& recording);

}  // namespace egotrack
