#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

// Sets of moments, or of frames. They are whole numbers, so that stretches which touch join exactly.
namespace egotrack {

inline constexpr std::int64_t kMicrosPerSecond = 1'000'000;
inline std::int64_t to_micros(double seconds) { return std::llround(seconds * kMicrosPerSecond); }
inline double to_seconds(std::int64_t micros) { return static_cast<double>(micros) / kMicrosPerSecond; }

// From `begin` up to, but not including, `end`.
struct Span {
  std::int64_t begin = 0, end = 0;

  bool operator==(const Span&) const = default;
};

// A set is a list in rising order, in which no two spans touch.
using Spans = std::vector<Span>;

// Adds a span to a list, joined to the last if it starts where that ends. An empty one is left out.
void extend(Spans& list, Span span);
void extend(Spans& list, const Spans& more);
std::int64_t length(const Spans& list);

// The set of what lies in at least `times` spans of a list, which may be in any order.
Spans covered(const Spans& list, int times = 1);

// Of two sets.
Spans intersection(const Spans& a, const Spans& b);
Spans without(const Spans& a, const Spans& b);

}  // namespace egotrack
