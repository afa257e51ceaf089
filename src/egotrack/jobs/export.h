#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/exchange/boxes.h"
#include "egotrack/exchange/played_parts.h"
#include "egotrack/study/study.h"

namespace egotrack {

struct ExportRequest {
  std::vector<std::filesystem::path> studies;  // Only the tables take several.
  std::filesystem::path folder;
  std::string format;  // "tables", or the name of one of export_formats(), in any letter case.
  std::optional<BoxKind> boxes;
  std::vector<std::string> tables;  // Those to write. By default, all.
  std::optional<double> epoch_s;
};

inline constexpr int kDefaultEpochS = 60;

// "mot, ...", for help and messages.
std::string export_format_names();
std::string export_table_names();

// Returns the paths of the files that it wrote.
std::vector<std::filesystem::path> export_study(const ExportRequest& request, const Progress& progress = no_progress);

// A recording as coding tools play it.
std::vector<PlayedPart> parts_to_play(const Study& study, RecordingId id, const Recording& recording, double longest_s);

}  // namespace egotrack
