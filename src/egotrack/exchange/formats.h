#pragma once

#include <cmath>
#include <filesystem>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "egotrack/exchange/boxes.h"
#include "egotrack/exchange/tiers.h"

namespace egotrack {

// What one exported file is made from.
struct ExportedFile {
  const PeopleInRecording& people;
  std::span<const Tier> tiers;
  const PersonLabels& labels;
  std::span<const PlayedPart> parts;  // All the recording's, or the one that this file is for.
  std::filesystem::path folder;       // Where the file goes, as an absolute path.

  const Recording& recording() const { return people.analysis->recording; }
  // When a part starts, as 2025-03-03T09:05:31. Formats that need a date get today's for a recording with none.
  std::string start_of(const PlayedPart& part) const;
};

struct ExportFormat {
  enum class FileFor { recording, part };

  std::string_view name, extension;
  void (*write)(std::ostream& out, const ExportedFile& file);
  FileFor file_for = FileFor::recording;
  bool uses_parts = true;
  double longest_part_s = INFINITY;  // Of a photo-stream.
  bool replaces_any_file = false;    // Or only one that the same study exported, and that is unchanged.
};

std::span<const ExportFormat> export_formats();

}  // namespace egotrack
