#pragma once

#include <filesystem>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "egotrack/core/recording.h"
#include "egotrack/redact/plan.h"

namespace egotrack::redaction {

// The boxes that a user wants masked as well. A row that would mask nothing is an error, as its face would stay open.
class ExtraBoxes {
 public:
  ExtraBoxes() = default;
  // `inputs` are the paths, relative to the input folder, that rows may name.
  ExtraBoxes(std::filesystem::path file, std::span<const std::string> inputs);

  // Adds the masks for `input`, whose frames these are. Times count from the first of them. Returns the number of
  // boxes.
  int add_masks(const std::string& input, std::span<const Frame> frames, std::span<const Moment> moments,
                std::span<std::vector<Mask>> masks) const;

 private:
  struct Span {
    double first = 0, last = std::numeric_limits<double>::infinity();
  };
  struct Row {
    int line = 0;
    Box box;
    Span frames, seconds;  // Frames count from 1.
  };

  std::filesystem::path file_;
  std::multimap<std::string, Row> rows_;  // By input.
};

}  // namespace egotrack::redaction
