#pragma once

#include "egotrack/jobs/intake.h"

// The two halves of take_in().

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

}  // namespace egotrack
