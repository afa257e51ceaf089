#include "egotrack/core/spans.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace egotrack {

void extend(Spans& list, Span span) {
  if (span.end <= span.begin) return;
  if (!list.empty() && list.back().end == span.begin) {
    list.back().end = span.end;
  } else {
    list.push_back(span);
  }
}

void extend(Spans& list, const Spans& more) {
  for (const Span span : more) extend(list, span);
}

std::int64_t length(const Spans& list) {
  std::int64_t sum = 0;
  for (const auto [begin, end] : list) sum += end - begin;
  return sum;
}

Spans covered(const Spans& list, int times) {
  std::vector<std::pair<std::int64_t, int>> steps;
  for (const auto [begin, end] : list) steps.insert(steps.end(), {{begin, 1}, {end, -1}});
  std::ranges::sort(steps);
  Spans set;
  int depth = 0;
  for (std::int64_t last = 0; const auto& [place, step] : steps) {
    if (depth >= times) extend(set, {last, place});
    depth += step;
    last = place;
  }
  return set;
}

Spans intersection(const Spans& a, const Spans& b) {
  if (a.size() > b.size()) return intersection(b, a);  // The longer is searched, and not walked.
  Spans shared;
  for (const auto [begin, end] : a) {
    auto other = std::ranges::upper_bound(b, begin, {}, &Span::end);
    for (; other != b.end() && other->begin < end; ++other) {
      shared.push_back({std::max(begin, other->begin), std::min(end, other->end)});
    }
  }
  return shared;
}

Spans without(const Spans& a, const Spans& b) {
  Spans gaps;
  std::int64_t from = std::numeric_limits<std::int64_t>::min();
  for (const auto [begin, end] : b) extend(gaps, {std::exchange(from, end), begin});
  extend(gaps, {from, std::numeric_limits<std::int64_t>::max()});
  return intersection(a, gaps);
}

}  // namespace egotrack
