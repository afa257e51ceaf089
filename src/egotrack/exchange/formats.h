#pragma once

#include <iosfwd>
#include <span>
#include <string_view>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"

namespace egotrack {

// What one exported file is made from. It points into the analyses.
struct PeopleInRecording {
  struct PersonTrack {
    int person = 0;  // Their number.
    const Track* track = nullptr;
  };

  const Analysis* analysis = nullptr;
  std::vector<PersonTrack> tracks;
};

// One for each analysis. Things are left out.
std::vector<PeopleInRecording> people_by_recording(std::span<const Analysis> analyses, std::span<const Person> persons);

struct ExportFormat {
  std::string_view name, extension;
  void (*write)(std::ostream& out, const PeopleInRecording& people);
};

std::span<const ExportFormat> export_formats();

}  // namespace egotrack
