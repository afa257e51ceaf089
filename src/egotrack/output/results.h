#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/check.h"
#include "egotrack/core/kept_pictures.h"
#include "egotrack/core/person.h"
#include "egotrack/people/edit.h"
#include "egotrack/people/encounters.h"
#include "egotrack/people/looking.h"

namespace egotrack {

struct Setting {
  std::string name, value;
};

// Where the pages get their pictures. Each is called from one thread. Without them the report has no pictures.
struct Pictures {
  std::function<KeptPictures(int recording)> kept;
  // These give the bytes of a JPEG file that was kept. See shown_photos.h for the sizes.
  std::function<std::string(TrackRef track, int frame)> face;
  std::function<std::string(int recording, int frame)> photo;
};

// All that the tables and the report are made from. The vectors in observations (scene, embedding, attire) are not
// read, and may be left out.
struct Results {
  std::string study;  // Its name, for the title.
  std::span<const Analysis> analyses;
  std::span<const Person> persons;  // A track that belongs to no person appears nowhere.
  std::span<const Suggestion> suggestions;
  std::vector<Coding> codings;  // The user's check: one for each recording, or none if nothing is coded.
  EncounterOptions encounter_options;
  std::string version, models;
  std::vector<Setting> settings;     // Other than the encounter options, which the report states itself.
  std::vector<std::string> notices;  // Sentences for the top of the report. It lists damaged photos and pauses itself.
  Pictures pictures;
  std::vector<DecisionEntry> decisions;  // The oldest first.
  Looking::GazeOf gaze;
};

}  // namespace egotrack
