#include "egotrack/core/assignment.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace egotrack {
namespace {

double best_total_by_trying_all(const ScoreMatrix& scores, int row = 0, unsigned taken = 0) {
  if (row == scores.rows()) return 0;
  double best = best_total_by_trying_all(scores, row + 1, taken);
  for (int column = 0; column < scores.columns(); ++column) {
    if (taken >> column & 1) continue;
    best = std::max(best, scores(row, column) + best_total_by_trying_all(scores, row + 1, taken | 1U << column));
  }
  return best;
}

TEST(Assign, ReachesTheBestTotalOnAnyShape) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    ScoreMatrix scores(random() % 7, random() % 7);
    const int levels = trial % 2 ? 3 : 1000;  // Few levels make many ties.
    for (int row = 0; row < scores.rows(); ++row) {
      for (int column = 0; column < scores.columns(); ++column) scores(row, column) = random() % levels - levels / 3.0;
    }

    const auto pairs = assign(scores);
    double total = 0;
    std::set<int> rows, columns;
    for (const auto [row, column] : pairs) {
      ASSERT_GT(scores(row, column), 0);
      ASSERT_TRUE(rows.insert(row).second && columns.insert(column).second);
      total += scores(row, column);
    }
    ASSERT_TRUE(std::ranges::is_sorted(pairs, {}, &Pairing::row));
    ASSERT_NEAR(total, best_total_by_trying_all(scores), 1e-9) << "trial " << trial;
  }
}

}  // namespace
}  // namespace egotrack
