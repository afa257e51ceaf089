#pragma once

#include "egotrack/jobs/intake.h"

// The steps of take_in().

namespace egotrack {

// A recording before it is put on the wearer's clock.
struct Draft {
  const Source* from = nullptr;
  const KnownFootage* known = nullptr;
  Take take;
  CameraSettings given;
  Footage footage;  // Without its recording.
};

struct Drafts {
  std::vector<Draft> recordings;
  std::vector<CopiedFile> copies;
};

Drafts draft_photos(std::span<const Source> sources, const CameraOptions& options, std::span<const KnownFootage> known,
                    NewFiles new_files);
Drafts draft_videos(std::span<const Source> sources, const CameraOptions& options, std::span<const KnownFootage> known,
                    NewFiles new_files);

std::vector<FoundFootage> on_one_clock(std::vector<Draft> drafts, const CameraOptions& options,
                                       std::span<const KnownFootage> known);

// Of copies, of zones that were assumed, and of options that were not used.
void add_intake_notices(const CameraOptions& options, Intake& intake);

}  // namespace egotrack
