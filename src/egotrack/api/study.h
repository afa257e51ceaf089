#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/errors.h"
#include "egotrack/core/recording.h"
#include "egotrack/core/track.h"

namespace egotrack::api {

// A person's presence in one recording from first to last sighting, bridging short gaps.
struct Encounter {
  int recording = 0;  // Its index among the study's recordings.
  FrameRange frames;
  std::optional<double> length_s, in_view_s;  // Empty when the recording has no times.
  std::vector<Sighting> sightings;            // In frame order.
};

struct Person {
  int number = 0;          // As in the tables and the report.
  std::string kind;        // Likewise: "companion", "passer-by", "thing", "mirror" or "screen".
  std::string name, role;  // The user's words, or empty.
  std::vector<Encounter> encounters;
};

// Who was there, with the user's corrections.
struct Study {
  std::vector<Recording> recordings;
  std::vector<Person> people;  // By number.
};

// Throws Error unless the folder holds a finished study that no command is changing.
Study read_study(const std::filesystem::path& folder);

}  // namespace egotrack::api
