#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "egotrack/jobs/camera_options.h"
#include "egotrack/jobs/footage.h"

namespace egotrack {

// A recording as a run finds it.
struct FoundFootage {
  Footage footage;
  std::optional<RecordingId> id;  // If the study has it, even if its photos or its place have changed.
  std::string time_origin;        // As a take's.
  std::string assumed_zone;       // If its files tell UTC and no zone was given: whose zone it was put in, in words.
};

// A file that is not read, as another shows the same.
struct CopiedFile {
  std::filesystem::path file, original;
};

struct Intake {
  std::vector<FoundFootage> recordings;  // In the order of the sources, each one's photos before its videos.
  std::vector<CopiedFile> copies;
  std::vector<std::string> notices;
};

// Whether files that the study does not have are taken in.
enum class NewFiles { taken, left };

// Makes recordings of what lies at the sources, with nothing in them twice. A known recording keeps its files, its name
// and whatever settings `options` leave alone. Throws UsageError if one source lies in another or in a known one.
Intake take_in(std::span<const Source> sources, const CameraOptions& options, std::span<const KnownFootage> known = {},
               NewFiles new_files = NewFiles::taken);

// The study's recordings of these ids as they are now, with no new files. One is left out if it is gone, is empty as an
// unplugged drive leaves it, or is another card's.
std::vector<FoundFootage> find_again(const Study& study, std::span<const RecordingId> ids,
                                     const CameraOptions& options = {});

}  // namespace egotrack
