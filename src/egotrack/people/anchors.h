#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/people/decision.h"

namespace egotrack {

// The first and the last of some sightings, and others spread between them, up to `count` in all.
Stretch stretch_over(int recording, std::span<const Sighting> sightings, int count);

// What a stretch covers of one of today's tracks.
struct Cover {
  TrackRef track;
  int first = 0, last = 0;  // Indices into its sightings.
  int anchors = 0;          // That lie on it.
  bool unchanged = true;    // Their boxes are the very ones that the user saw.

  int size() const { return last - first + 1; }
};

// Finds the sightings under the anchors of some decisions.
class AnchorIndex {
 public:
  AnchorIndex(std::span<const Analysis> analyses, std::span<const Decision> decisions);

  // Empty if the side is detached.
  std::vector<Cover> covers(const Side& side) const;

 private:
  struct Place {
    int track, sighting;
  };

  const Sighting& sighting_at(int recording, Place place) const;
  std::optional<Place> place_of(const Anchor& anchor) const;

  std::span<const Analysis> analyses_;
  std::map<std::pair<int, int>, std::vector<Place>> places_;  // By recording and frame, in the frames with an anchor.
};

// By the decisions' numbers.
std::map<int, Standing> standings_of(std::span<const Decision> decisions, const AnchorIndex& anchors);

// Tells who now has the sightings that a side is anchored on.
class Holders {
 public:
  struct Holder {
    int index = 0;     // Among the persons.
    double share = 0;  // Of the side's anchors.
  };

  Holders(std::span<const Decision> decisions, std::span<const Analysis> analyses, std::span<const Person> persons);

  // The one with the most, unless the side is detached.
  std::optional<Holder> of(const Side& side) const;
  const AnchorIndex& anchors() const { return anchors_; }

 private:
  AnchorIndex anchors_;
  std::map<TrackRef, int> person_of_;
};

}  // namespace egotrack
