#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "egotrack/jobs/redact.h"

namespace egotrack::redaction {

// What `redact` reads, and where it writes.
struct RedactFiles {
  std::filesystem::path folder;                   // Of the input. All names below are relative to it.
  std::vector<std::vector<std::string>> streams;  // The photos of each sub-folder.
  std::vector<std::string> videos, skipped;
  std::map<std::string, std::filesystem::path> outputs;  // For each photo and video.
  std::filesystem::path output, sheet;

  std::vector<std::string> inputs() const;
  // The files in the output folder that this run does not write.
  int count_strangers() const;
};

// Throws UsageError if anything that is read could be overwritten.
RedactFiles list_files(const RedactOptions& options);

}  // namespace egotrack::redaction
