#pragma once

#include <filesystem>
#include <optional>

namespace egotrack {

struct SequenceInfo {
  int frames = 0;
  double frames_per_s = 0;
};

// From MOTChallenge's seqinfo.ini. Empty if there is no such file, or if it lacks seqLength or frameRate. Throws Error,
// naming the line, if one of them is not a number above 0.
std::optional<SequenceInfo> read_sequence_info(const std::filesystem::path& file);

}  // namespace egotrack
