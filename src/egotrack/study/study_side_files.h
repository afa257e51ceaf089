#pragma once

// What a study keeps of a video besides its pictures, so that its results need no footage.

#include <span>
#include <string>
#include <vector>

#include "egotrack/core/gaze.h"
#include "egotrack/study/study.h"

namespace egotrack {

// Of the file that begins with this frame, as PlayedFile has them. Empty if none were saved.
std::vector<double> played_times_of(const Study& study, RecordingId id, int first_frame);
void save_played_times(Study& study, RecordingId id, int first_frame, std::span<const double> times_s);

// How a recording's gaze was last read.
struct GazeReading {
  std::string stamp;   // Differs if it would be read from other files, or into other frames.
  std::string notice;  // What was wrong with them, if anything.
};

GazeReading gaze_reading_of(const Study& study, RecordingId id);
Gaze gaze_of(const Study& study, RecordingId id);
// Replaces the recording's gaze. That in withdrawn frames is not kept.
void save_gaze(Study& study, RecordingId id, const Gaze& gaze, const GazeReading& reading);

}  // namespace egotrack
