#pragma once

#include <cstddef>
#include <vector>

namespace egotrack {

// How well each of some things (rows) goes with each of some others (columns). It starts as all zeros.
class ScoreMatrix {
 public:
  ScoreMatrix(int rows, int columns) : rows_(rows), columns_(columns), scores_(std::size_t{1} * rows * columns) {}

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  double& operator()(int row, int column) { return scores_[std::size_t{1} * row * columns_ + column]; }
  double operator()(int row, int column) const { return scores_[std::size_t{1} * row * columns_ + column]; }

 private:
  int rows_, columns_;
  std::vector<double> scores_;
};

struct Pairing {
  int row = 0, column = 0;

  bool operator==(const Pairing&) const = default;
};

// The one-to-one pairing with the largest total score, in row order. Scores must be finite; one of 0 or less forbids
// its pair. Ties fall as in SciPy's linear_sum_assignment, on which the standard tracking measures depend.
std::vector<Pairing> assign(const ScoreMatrix& scores);

}  // namespace egotrack
