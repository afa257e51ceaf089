// What the user is told of a run's intake.
#include <format>
#include <map>

#include "egotrack/jobs/intake_drafts.h"
#include "egotrack/media/written_time.h"
#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

void note_copies(Intake& intake) {
  constexpr std::size_t kListedFolders = 5;
  std::map<fs::path, std::vector<const CopiedFile*>> by_folder;
  for (const CopiedFile& copy : intake.copies) by_folder[copy.file.parent_path()].push_back(&copy);
  std::size_t listed = 0, told = 0;
  for (const auto& [folder, copies] : by_folder) {
    if (listed++ == kListedFolders) break;
    told += copies.size();
    const auto& [file, original] = *copies.front();
    if (file == original) {
      intake.notices.push_back(std::format("The study already has {} in {}, as part of an earlier recording.",
                                           counted(copies.size(), "file"), folder.string()));
      continue;
    }
    intake.notices.push_back(
        copies.size() == 1
            ? std::format("Skipped as a copy: {}, which repeats {}.", file.string(), original.string())
            : std::format("Skipped as copies: {} in {}, which repeat those in {}.", counted(copies.size(), "file"),
                          folder.string(), original.parent_path().string()));
  }
  if (told == intake.copies.size()) return;
  intake.notices.push_back(std::format("Skipped as copies: {} in other folders. `egotrack scan --files` lists them.",
                                       counted(intake.copies.size() - told, "more file")));
}

void note_assumed_zones(Intake& intake) {
  std::map<std::pair<std::string, double>, std::vector<std::string>> by_zone;
  for (const FoundFootage& found : intake.recordings) {
    const Recording& recording = found.footage.recording;
    if (!found.assumed_zone.empty()) by_zone[{found.assumed_zone, *recording.utc_offset_s}].push_back(recording.name);
  }
  for (const auto& [zone, names] : by_zone) {
    intake.notices.push_back(
        std::format("{} the time in UTC, and the wearer's zone was taken to be {}, UTC{}. For another, give, say, "
                    "--zone Asia/Tokyo.",
                    names.size() == 1 ? names[0] + " tells"
                                      : std::format("{} and {} tell", names[0], counted(names.size() - 1, "other")),
                    zone.first, offset_text(zone.second)));
  }
}

void note_unused_options(const CameraOptions& options, Intake& intake) {
  for (const FoundFootage& found : intake.recordings) {
    const Recording& recording = found.footage.recording;
    const TimeSource source = recording.frames.front().time_source;
    const bool paced = source == TimeSource::interval || source == TimeSource::elapsed;
    if (options.interval && recording.given.interval_s && recording.medium == Medium::photos && !paced) {
      intake.notices.push_back(
          std::format("The photos of {} have times of their own, so --interval is not used for them.", recording.name));
    }
    if (options.clock_offset && recording.given.clock_offset_s && !recording.has_clock()) {
      intake.notices.push_back(
          std::format("{} does not tell the time of day, so --clock-offset is not used for it.", recording.name));
    }
  }
}

}  // namespace

void add_intake_notices(const CameraOptions& options, Intake& intake) {
  note_copies(intake);
  note_assumed_zones(intake);
  note_unused_options(options, intake);
}

}  // namespace egotrack
