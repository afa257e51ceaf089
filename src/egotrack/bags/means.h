#pragma once

namespace egotrack {

// The means by which the default method tells who is who. Users get these defaults; the benchmark changes one at a time
// to measure what it is worth.
struct Means {
  bool quality = true;        // A dark or blurred face's embedding counts for less.
  bool attire = true;         // Hair and clothes.
  bool position = true;       // Place, size and order from left to right.
  bool seating = true;        // Each event shows how far position can be trusted in it.
  bool exclusion = true;      // Two faces in one photo compete for a match.
  bool handovers = true;      // A track is cut where one person takes another's place.
  bool detect_again = true;   // The detector looks again where a person is expected.
  bool match_deeply = false;  // Deep matching looks there.
};

}  // namespace egotrack
