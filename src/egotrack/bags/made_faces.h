#pragma once

#include <random>
#include <vector>

#include "egotrack/bags/mean_face.h"

namespace egotrack {

// Made-up embeddings for tests and benchmarks. Two faces of one person have a cosine of about 1 / (1 + noise^2), and
// two people's of about 0.
class MadeFaces {
 public:
  explicit MadeFaces(unsigned seed = 1) : random_(seed) {}

  std::vector<float> of(int person, float noise = 0.7F) {
    while (people_.size() <= person) people_.push_back(any_direction());
    std::vector<float> face = any_direction();
    for (int i = 0; i < face.size(); ++i) face[i] = people_[person][i] + noise * face[i];
    normalise(face);
    return face;
  }

 private:
  std::vector<float> any_direction() {
    std::vector<float> direction(128);
    for (float& value : direction) value = std::normal_distribution<float>()(random_);
    normalise(direction);
    return direction;
  }

  std::mt19937 random_;
  std::vector<std::vector<float>> people_;
};

}  // namespace egotrack
