#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace egotrack {

// What the user saw in a frame, without seeing the result.
enum class Code { nobody, passers_by, one_companion, group, cannot_tell };

// The user's codes in one recording.
struct Coding {
  std::vector<std::int64_t> frame_ids;  // Each frame's lasting number, which fixes its place in the random order.
  std::map<int, Code> codes;            // By frame.
};

}  // namespace egotrack
