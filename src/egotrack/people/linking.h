#pragma once

#include <span>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

struct Lessons;

// Sightings that the user took out of a track. They are a track of their own, after those that the tracker made.
struct Cut {
  TrackRef piece;
  int from = 0;  // A track of the same recording.
  std::vector<int> frames;

  bool operator==(const Cut&) const = default;
};

// Who is who.
struct Linking {
  std::vector<Person> persons;  // Numbered from 1, in order of first appearance.
  std::vector<Suggestion> suggestions;
  std::vector<Cut> cuts;  // By piece.
};

// Joins tracks into persons across events and recordings, by the embeddings of their detections. It reads no pixels.
// What only looks like a face is flagged as a thing, and is in no suggestion.
Linking link_tracks(std::span<const Analysis> analyses, ModelSet::Kind models);

// Each track as a person of its own, but for those that share an identity, for a method that recognises no faces.
Linking keep_tracks_apart(std::span<const Analysis> analyses);

// The same two under what the user has said. The lessons' cuts must have been made.
Linking link_tracks(std::span<const Analysis> analyses, ModelSet::Kind models, const Lessons& lessons);
Linking keep_tracks_apart(std::span<const Analysis> analyses, const Lessons& lessons);

int count_sightings(std::span<const TrackRef> tracks, std::span<const Analysis> analyses);

// Of two tracks of one recording.
bool share_a_frame(const Track& a, const Track& b);

// Some tracks as linking would group them if there were no others and no decisions. One person may have several looks,
// as with and without sunglasses.
std::vector<std::vector<TrackRef>> looks_among(std::span<const TrackRef> tracks, std::span<const Analysis> analyses);

}  // namespace egotrack
