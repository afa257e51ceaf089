#include "egotrack/core/assignment.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace egotrack {
namespace {

constexpr int kNone = -1;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Gives every row a column at the least total cost, by shortest augmenting paths (Crouse 2016, "On implementing 2D
// rectangular assignment algorithms"). Needs at least as many columns as rows.
class CheapestColumns {
 public:
  explicit CheapestColumns(const ScoreMatrix& costs)
      : costs_(costs),
        row_price_(costs.rows()),
        column_price_(costs.columns()),
        column_of_(costs.rows(), kNone),
        row_of_(costs.columns(), kNone),
        reached_from_(costs.columns()) {
    for (int row = 0; row < costs.rows(); ++row) shift_along_path(nearest_free_column(row));
  }

  int column_of(int row) const { return column_of_[row]; }

 private:
  // Dijkstra's search on the costs less the prices, which it then adjusts so that none of those is negative.
  int nearest_free_column(int start) {
    std::vector<double> distance(costs_.columns(), kInfinity);
    std::vector<int> open(costs_.columns()), settled;
    std::iota(open.rbegin(), open.rend(), 0);
    double radius = 0;
    for (int row = start; row != kNone; row = row_of_[settled.back()]) {
      int* nearest = &open.front();
      for (int& column : open) {
        const double through_row = radius + costs_(row, column) - row_price_[row] - column_price_[column];
        if (through_row < distance[column]) {
          distance[column] = through_row;
          reached_from_[column] = row;
        }
        const bool ties_and_is_free = distance[column] == distance[*nearest] && row_of_[column] == kNone;
        if (distance[column] < distance[*nearest] || ties_and_is_free) nearest = &column;
      }
      radius = distance[*nearest];
      settled.push_back(std::exchange(*nearest, open.back()));
      open.pop_back();
    }

    row_price_[start] += radius;
    for (const int column : settled) {
      if (row_of_[column] != kNone) row_price_[row_of_[column]] += radius - distance[column];
      column_price_[column] -= radius - distance[column];
    }
    return settled.back();
  }

  void shift_along_path(int column) {
    while (column != kNone) {
      const int row = row_of_[column] = reached_from_[column];
      std::swap(column_of_[row], column);
    }
  }

  const ScoreMatrix& costs_;
  std::vector<double> row_price_, column_price_;
  std::vector<int> column_of_, row_of_, reached_from_;
};

}  // namespace

std::vector<Pairing> assign(const ScoreMatrix& scores) {
  const bool tall = scores.rows() > scores.columns();
  const auto pairing = [tall](int few, int many) { return tall ? Pairing{many, few} : Pairing{few, many}; };

  ScoreMatrix costs(std::min(scores.rows(), scores.columns()), std::max(scores.rows(), scores.columns()));
  for (int few = 0; few < costs.rows(); ++few) {
    for (int many = 0; many < costs.columns(); ++many) {
      const auto [row, column] = pairing(few, many);
      costs(few, many) = -std::max(scores(row, column), 0.0);
    }
  }

  const CheapestColumns cheapest(costs);
  std::vector<Pairing> pairs;
  for (int few = 0; few < costs.rows(); ++few) {
    const int many = cheapest.column_of(few);
    if (costs(few, many) < 0) pairs.push_back(pairing(few, many));
  }
  std::ranges::sort(pairs, {}, &Pairing::row);
  return pairs;
}

}  // namespace egotrack
