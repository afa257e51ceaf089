#pragma once

#include <optional>
#include <span>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"

namespace egotrack {

// Which box of a sighting to take.
enum class BoxKind { face, body };

// Whose tracks a recording has. It points into the analyses.
struct PeopleInRecording {
  struct PersonTrack {
    int person = 0;  // Their number.
    const Track* track = nullptr;
  };

  const Analysis* analysis = nullptr;
  std::vector<PersonTrack> tracks;
  std::optional<BoxKind> boxes;  // By default bodies in a video, and faces in photos or where a video has no bodies.
};

// One for each analysis. Things are left out.
std::vector<PeopleInRecording> people_by_recording(std::span<const Analysis> analyses, std::span<const Person> persons);

// The box to write for each of the tracks.
std::vector<BoxKind> boxes_to_write(const PeopleInRecording& people);

}  // namespace egotrack
