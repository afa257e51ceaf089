#pragma once

#include <span>
#include <utility>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/people/numbering.h"

namespace egotrack {

// A recording's data that must go. Each pair is a frame, and a track or the index of a detection.
struct Erasure {
  using Items = std::vector<std::pair<int, int>>;

  Items sightings, faces, bodies;
  // These stay, but their pictures may show the person.
  Items sighting_pictures, face_pictures, body_pictures;
  std::vector<int> photos;  // The frames of their events.

  bool empty() const { return sightings.empty() && faces.empty() && bodies.empty() && photos.empty(); }
};

// All that is known of someone who was at `places`. `face` is their mean face, or empty. `others` is where everyone
// else was at the last linking, which the user may have corrected. Both lists are in frame order.
Erasure erasure_of(const Analysis& analysis, std::span<const Sighting> places, std::span<const float> face,
                   std::span<const PastSighting> others);

// Sightings of the detected faces at those places, to take a mean face from.
std::vector<Sighting> faces_at(const Analysis& analysis, std::span<const Sighting> places);

// Whether linking would take the person for the owner of this mean face.
bool has_face(const Person& person, std::span<const Analysis> analyses, std::span<const float> face);

}  // namespace egotrack
