#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"
#include "egotrack/people/edit.h"
#include "egotrack/people/encounters.h"

namespace egotrack {

struct Setting {
  std::string name, value;
};

// Where the report gets its pictures, as the bytes of JPEG files. Each is called from one thread, and returns nothing
// for a picture that was not kept. Without them the report has no pictures.
struct Pictures {
  // The face of a track's sighting, by its index in the track. See shown_photos.h for the sizes.
  std::function<std::string(TrackRef track, int sighting)> face;
  // A frame that shown_photos() names.
  std::function<std::string(int recording, int frame)> photo;
};

// All that the tables and the report are made from. The vectors in observations (scene, embedding, attire) are not
// read, and may be left out.
struct Results {
  std::string study;  // Its name, for the title.
  std::span<const Analysis> analyses;
  std::span<const Person> persons;  // A track that belongs to no person appears nowhere.
  std::span<const Suggestion> suggestions;
  EncounterOptions encounter_options;
  std::string version, models;
  std::vector<Setting> settings;     // Other than the encounter options, which the report states itself.
  std::vector<std::string> notices;  // Sentences for the top of the report. It lists damaged photos and pauses itself.
  Pictures pictures;
  std::vector<DecisionEntry> decisions;  // The oldest first.
};

}  // namespace egotrack
