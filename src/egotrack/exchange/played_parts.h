#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "egotrack/core/spans.h"
#include "egotrack/core/video_parts.h"

namespace egotrack {

// What a coding tool shows on one time line: a video file, or a stretch of a photo-stream from its first photo on.
struct PlayedPart {
  std::string name;             // The recording's, and more if it has several parts.
  std::filesystem::path video;  // Empty for photos, and in a stripped study.
  FrameRange frames;
  Spans shown_ms;  // For each of those frames.

  Span shown(int frame) const { return shown_ms[frame - frames.begin]; }
};

// ELAN counts milliseconds in 32 bits.
inline constexpr double kLongestElanPartS = 49 * 86400;

// `files` are a video's. A photo-stream is cut where a part would pass `longest_s`, and a photo that stands for an
// unknown time is given a second.
std::vector<PlayedPart> played_parts(const Recording& recording, std::span<const PlayedFile> files, double longest_s);

}  // namespace egotrack
