#pragma once

#include <optional>
#include <vector>

#include "egotrack/jobs/track.h"
#include "egotrack/study/study.h"

namespace egotrack {

// A recording that a run works on.
struct Input {
  Footage footage;
  std::vector<std::vector<Detection>> given_faces;  // For each frame, if a file of detections was given.
  std::optional<RecordingId> id;                    // Once the study has it.
};

// The recordings that the user names, each once. A path that cannot be read is added to `unreadable`. Throws before
// anything is written if no path is left, or if one lies in another or would be written into.
std::vector<Input> scan_inputs(const TrackOptions& options, std::vector<FailedFile>& unreadable);

// Gives their ids and names to the inputs that the study has already, even if their photos or their place have changed.
// A known video keeps its times too, unless it is `retimed`.
void recognise_inputs(std::vector<Input>& inputs, const Study& study, bool retimed);

// Adds the study's other recordings that have work to be done: the unfinished ones, or with `all` every one. One whose
// photos are gone is left out if it is unfinished, and is an Error if it is not, because its results would be lost.
void add_study_inputs(std::vector<Input>& inputs, const Study& study, bool all);

}  // namespace egotrack
