#pragma once

#include <span>

#include "egotrack/people/decision.h"
#include "egotrack/people/lessons.h"

namespace egotrack {

// Chooses the anchors that a decision is kept by.
class Anchoring {
 public:
  // The analyses have the linking's cuts made.
  Anchoring(std::span<const Analysis> analyses, const Linking& linking, const Lessons& lessons)
      : analyses_(analyses), linking_(linking), lessons_(lessons) {}

  // A few typical tracks, so that the decision outlasts the loss of any one, and leaves the others to the machine.
  Side whole(const Person& person) const;
  // The same, and the tracks that share a frame with any of `others`, which the machine would never join to them.
  Side whole_beside(const Person& person, std::span<const Person> others) const;
  // Exactly these sightings.
  Side part(const Person& person, const Part& part) const;
  // What the part leaves, with every track that might otherwise follow it.
  Side rest(const Person& person, const Part& part) const;
  // A few of the person's sightings, spread over these frames or over all.
  Side sample(const Person& person, int recording, FrameRange frames) const;
  Side sample(const Person& person) const;

 private:
  const Track& track(TrackRef ref) const { return analyses_[ref.recording].tracks[ref.track]; }
  int sightings_in(std::span<const TrackRef> tracks) const { return count_sightings(tracks, analyses_); }
  std::vector<TrackRef> typical_of(std::span<const TrackRef> tracks) const;
  void add_taught(std::vector<TrackRef>& chosen, std::span<const TrackRef> tracks) const;
  void add_stretches(Side& side, TrackRef ref, std::span<const Sighting> sightings, int anchors) const;
  Side side_of(const Person& person, std::vector<TrackRef> tracks, const Part& without = {}) const;

  std::span<const Analysis> analyses_;
  const Linking& linking_;
  const Lessons& lessons_;
};

// Both lists of the part must be sorted.
bool holds(const Part& part, SightingRef sighting);

}  // namespace egotrack
