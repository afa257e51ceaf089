#pragma once

#include <optional>
#include <vector>

#include "egotrack/core/check.h"
#include "egotrack/core/kept_pictures.h"
#include "egotrack/study/study.h"

// What the pages need of a study besides its results.
namespace egotrack {

// Exactly those for which Study::photo_picture() and face_picture() give something.
KeptPictures kept_pictures(const Study& study, RecordingId id);
std::vector<int> kept_photos(const Study& study, RecordingId id);

bool has_codes(const Study& study);
// One for each tracked recording.
std::vector<Coding> codings_of(const Study& study);
// No code takes the frame's code away.
void save_code(Study& study, RecordingId id, int frame, std::optional<Code> code);

}  // namespace egotrack
