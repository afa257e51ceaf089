#pragma once

#include <optional>
#include <vector>

#include "egotrack/jobs/footage.h"
#include "egotrack/jobs/track.h"
#include "egotrack/study/study.h"

namespace egotrack {

// A recording that a run works on.
struct Input {
  Footage footage;
  std::vector<std::vector<Detection>> given_faces;  // For each frame, if a file of detections was given.
  std::optional<RecordingId> id;                    // Once the study has it.
};

// What lies at the paths that the user names. One that cannot be read is added to `unreadable`. Throws before anything
// is written if no path is left, or if one lies in another or would be written into.
std::vector<Source> scan_inputs(const TrackOptions& options, std::vector<FailedFile>& unreadable);

// Their recordings, without what is a copy. Those that the study has already get their ids, names and settings. Adds
// to `notices` what was skipped and assumed.
std::vector<Input> recognise_inputs(std::span<const Source> sources, const TrackOptions& options, const Study& study,
                                    std::vector<std::string>& notices);

// Adds the study's other recordings that have work to be done: the unfinished ones, or with `all` every one. One whose
// photos are gone is left out if it is unfinished, and is an Error if it is not, because its results would be lost.
void add_study_inputs(std::vector<Input>& inputs, const Study& study, bool all, const CameraOptions& camera);

// Adds the input to the study, or brings the study's recording up to date.
void save_input(Study& study, Input& input);

}  // namespace egotrack
