#pragma once

#include <span>
#include <vector>

#include "egotrack/jobs/footage.h"
#include "egotrack/jobs/footage_likeness.h"

namespace egotrack {

// A photo at one of a run's sources.
struct IntakePhoto : PhotoFacts {
  const Source* source = nullptr;
  const CardFile* file = nullptr;
  const KnownFootage* owner = nullptr;  // The study's recording that it belongs to,
  int frame = -1;                       // and which frame of it, unless it is new.
  std::string original;                 // If it is a copy.
};

// Whether naming the source names that recording, in the place that the study has for it.
bool names_recording(const Source& source, const Footage& known);

// Gives their owners to the photos that a study has, though they were renamed or, if `may_move`, have moved.
void recognise_photos(std::span<IntakePhoto> photos, std::span<const KnownFootage> known, bool may_move);

// Among the photos without an owner, marks those that repeat one of the study's or a better placed one of the run's.
void mark_copied_photos(std::span<IntakePhoto> photos, std::span<const KnownFootage> known);

}  // namespace egotrack
