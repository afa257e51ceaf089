#pragma once

#include <vector>

#include "egotrack/core/analysis.h"

namespace egotrack {

// The pictures that the report is laid out for.
inline constexpr int kShownPhotoSide = 320;      // Pixels on the longer side.
inline constexpr int kShownFaceSide = 96;        // Pixels on each side of a square about the face's centre,
inline constexpr double kShownFaceMargin = 1.4;  // which spans this many times the face's longer side.
inline constexpr int kShownJpegQuality = 70;

// The few frames that stand for an event in the report, in order: spread evenly over its usable frames, or over those
// that can be decoded if none is usable. It reads only the observations' conditions.
std::vector<int> shown_photos(const Analysis& analysis, Event event);

}  // namespace egotrack
