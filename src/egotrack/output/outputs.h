#pragma once

#include <filesystem>

#include "egotrack/output/results.h"

namespace egotrack {

// What a command's closing summary says.
struct OutputSummary {
  int companions = 0, passers_by = 0, things = 0;
  int encounters = 0;  // With people.
  Seconds recorded_s, usable_s;
  std::filesystem::path report;
};

// Writes people.csv, encounters.csv, events.csv, sightings.csv and report.html into an existing folder, each whole or
// not at all.
OutputSummary write_outputs(const Results& results, const std::filesystem::path& folder);

}  // namespace egotrack
