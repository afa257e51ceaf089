#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "egotrack/jobs/ledger.h"
#include "egotrack/jobs/redact.h"
#include "egotrack/media/photo_stream.h"

namespace egotrack::redaction {

// What `redact` reads, and where it writes.
struct RedactFiles {
  std::filesystem::path folder;  // Of the input. All names below are relative to it.
  Card card;                     // With the photos.
  std::vector<std::string> videos, skipped;
  std::map<std::string, std::filesystem::path> outputs;  // For each photo and video.
  std::filesystem::path output, sheet;
  Ledger ledger;
  std::vector<Card> photos_beside;  // If the input is one video, the photos of the same stem.

  // The photos of each sub-folder.
  std::vector<CardPhotos> streams() const;
  std::vector<std::string> inputs() const;
  // The outputs and the sheet.
  std::vector<std::filesystem::path> targets() const;
  // The files in the output folder that this run does not write.
  int count_strangers() const;
};

// Throws UsageError if anything but an earlier run's output could be overwritten.
RedactFiles list_files(const RedactOptions& options);

}  // namespace egotrack::redaction
