#include "egotrack/core/spans.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

namespace egotrack {
namespace {

TEST(Spans, AgreeWithTestingEachPoint) {
  constexpr int kReach = 20;
  std::mt19937 random(1);
  const auto some_spans = [&] {
    Spans list(random() % 6);
    for (Span& span : list) {
      span.begin = static_cast<int>(random() % (kReach + 10)) - kReach;
      span.end = span.begin + static_cast<int>(random() % 10);
    }
    return list;
  };
  const auto depth = [](const Spans& list, int point) {
    return std::ranges::count_if(list, [&](Span span) { return span.begin <= point && point < span.end; });
  };
  const auto where = [](const std::function<bool(int)>& holds) {
    Spans set;
    for (int point = -kReach; point < kReach; ++point) extend(set, {point, point + holds(point)});
    return set;
  };
  for (int round = 0; round < 500; ++round) {
    const Spans a = some_spans(), b = some_spans();
    EXPECT_EQ(covered(a), where([&](int point) { return depth(a, point) > 0; }));
    EXPECT_EQ(covered(a, 2), where([&](int point) { return depth(a, point) > 1; }));
    EXPECT_EQ(intersection(covered(a), covered(b)), where([&](int at) { return depth(a, at) && depth(b, at); }));
    EXPECT_EQ(without(covered(a), covered(b)), where([&](int at) { return depth(a, at) && !depth(b, at); }));
  }
}

}  // namespace
}  // namespace egotrack
