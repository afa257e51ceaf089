#pragma once

#include <vector>

namespace egotrack {

// Which frames of a recording a study has pictures from, in order.
struct KeptPictures {
  std::vector<int> photos;
  std::vector<std::vector<int>> faces;  // By track. Of a sighting with no face, the picture shows the body.
};

}  // namespace egotrack
