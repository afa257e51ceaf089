#pragma once

#include <string>
#include <vector>

#include "egotrack/study/study.h"

namespace egotrack {

// Frames that the user has withdrawn, whether or not the study has them yet.
struct Exclusion {
  // These are stored as their numbers.
  enum class Kind {
    file,   // A photo, or a video from and to these times after its start.
    dated,  // In every recording, from and to these times on its clock.
    daily,  // The same on every day, in seconds since midnight. The range may pass midnight.
  };

  int order = 0;  // The number of the command that made it, from 1.
  Kind kind = Kind::file;
  double from_s = 0, to_s = 0;  // The end is included.
  // A file is known by its size, with either its name or the SHA-256 of its first bytes.
  std::string file_name, head_hash;
  std::int64_t bytes = 0;
};

std::vector<Exclusion> exclusions_of(const Study& study);
// Gives them the next number, and returns it.
int save_exclusions(Study& study, std::span<const Exclusion> exclusions);
// Each keeps its number.
void replace_exclusions(Study& study, std::span<const Exclusion> all);
void lift_exclusions(Study& study, int order);

}  // namespace egotrack
