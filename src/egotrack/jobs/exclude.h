#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/jobs/footage.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/study/study.h"

namespace egotrack {

struct ExcludeRequest {
  std::filesystem::path study;
  std::vector<std::filesystem::path>
      paths;                // Photos, videos and folders. With none, the times hold in every recording.
  std::string from, to;     // On the camera's clock, or in a video that is named, from its start.
  std::optional<int> lift;  // The number of an exclusion to take back.
};

struct ExcludeSummary {
  struct Order {
    int number = 0;
    std::string description;
  };

  std::vector<Order> orders;  // All that stand.
  int frames = 0;             // Of the study's, those that are withdrawn.
  std::vector<std::string> notices;
};

// Withdraws frames from a study, which it makes if there is none. With nothing to withdraw or lift, it only lists.
ExcludeSummary exclude(const ExcludeRequest& request, const Progress& progress = no_progress);

// Erases the withdrawn frames of every recording, and keeps them from being observed.
void apply_exclusions(Study& study);

// A tracker may have filled in across them.
void drop_withdrawn_sightings(Analysis& analysis);

// The footage's pixels, in which the frames that the study withdraws read as damaged.
std::unique_ptr<FrameSource> open_permitted_frames(const Study& study, const Footage& footage);

// Which recordings a range on the clock cannot reach.
std::vector<std::string> exclusion_notices(const Study& study, std::span<const KnownFootage> known);

}  // namespace egotrack
