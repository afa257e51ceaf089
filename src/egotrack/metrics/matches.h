#pragma once

namespace egotrack {

// Every measure reads 0 where there is nothing to count.
inline double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

// Boxes or boundaries that were matched, under some rule, and those left over on either side.
struct Matches {
  int hits = 0, misses = 0, false_positives = 0;

  int true_count() const { return hits + misses; }
  int found_count() const { return hits + false_positives; }
  double recall() const { return share(hits, true_count()); }
  double precision() const { return share(hits, found_count()); }
  double f() const { return share(2.0 * hits, true_count() + found_count()); }

  Matches& operator+=(const Matches& other) {
    hits += other.hits;
    misses += other.misses;
    false_positives += other.false_positives;
    return *this;
  }
};

}  // namespace egotrack
