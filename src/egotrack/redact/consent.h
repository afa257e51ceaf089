#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "egotrack/bags/mean_face.h"
#include "egotrack/redact/plan.h"

namespace egotrack::redaction {

// Both are by the word with which the user asked for someone.
using Portraits = std::multimap<std::string, MeanFace>;
using KeptPeople = std::map<std::string, KeptFaces>;

// The indices of the tracks that are surely of the person with this face. `least_cosine` is what makes one sure.
std::vector<int> recognise(const MeanFace& person, std::span<const Track> tracks,
                           std::span<const Observation> observations, double least_cosine);

// Adds the faces in one person's tracks, which `own` indexes, without those that may be someone else's.
void add_kept_faces(std::span<const int> own, std::span<const Track> tracks, std::span<const Observation> observations,
                    KeptFaces& kept);

// Of all the sightings whose track is confident of them.
MeanFace confident_face(std::span<const Sighting> sightings, std::span<const Observation> observations);

}  // namespace egotrack::redaction
