#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "egotrack/core/failed_file.h"
#include "egotrack/core/progress.h"
#include "egotrack/redact/contact_sheet.h"
#include "egotrack/redact/masks.h"

namespace egotrack {

struct RedactOptions {
  std::filesystem::path input, output;  // Two videos, two photos or two folders.
  std::vector<std::string> keep;        // Photos, folders of photos, and names or numbers in the study.
  std::filesystem::path study;          // For its names and its exclusions.
  std::filesystem::path boxes;          // A table of more places to mask.
  std::filesystem::path sheet;          // By default, beside the output.
  std::string models;                   // By default EGOTRACK_MODELS, else the standard set.
  redaction::MaskStyle style = redaction::MaskStyle::solid;
  bool whole_bodies = false;
  bool sound = true;
  bool location = false;
};

// Files are named by their paths within the input, or within the output once they are written.
struct RedactSummary {
  std::filesystem::path output, sheet;
  int photos = 0, videos = 0;
  int frames = 0, masked_frames = 0, spared_frames = 0, excluded_frames = 0;  // A photo is one frame.
  int videos_with_sound = 0;
  int extra_boxes = 0;               // The rows of `boxes` that were masked.
  std::vector<FailedFile> failed;    // Not written.
  std::vector<FailedFile> partial;   // Videos of which only the readable frames are written.
  std::vector<std::string> skipped;  // Thumbnails, logs and whatever else is no photo or video. Not written.
  std::vector<redaction::ContactSheet::Tile> doubts;
  std::vector<std::string> notices;
  std::string models;
};

// Writes a copy of the input in which nobody can be recognised but those who are kept. In a folder, a file that fails
// is listed and the others go on. Throws Error if nothing can be written.
RedactSummary redact(const RedactOptions& options, const Progress& progress = no_progress);

}  // namespace egotrack
