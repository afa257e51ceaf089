#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "egotrack/core/observation.h"

namespace egotrack {

// The bodies in a photo that `wanted` accepts, embedded and best first. It is called from several threads.
using BodyFinder =
    std::function<std::vector<Detection>(int frame, const std::function<bool(const Detection&)>& wanted)>;

namespace crowd {

// Whether the face lies on the body. A box round two people holds both their faces.
bool holds(const Box& body, const Box& face);

// How someone's body looks during one encounter, and how near other people come to that.
class Outfit {
 public:
  // From a photo that shows their face. Its other bodies are other people.
  void learn(const Box& face, std::span<const Detection> bodies);

  // Where the body lies between a stranger's, at 0, and a perfect match, at 1. Empty unless it may be theirs.
  std::optional<double> likeness(const Detection& body) const;

 private:
  std::vector<Detection> own_, others_;
};

}  // namespace crowd
}  // namespace egotrack
