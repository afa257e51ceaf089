#include "egotrack/people/nearest.h"

#include <tbb/parallel_for.h>

#include <Eigen/Core>
#include <algorithm>

namespace egotrack {

std::vector<std::pair<int, int>> nearest_pairs(std::span<const std::span<const float>> vectors, int count,
                                               float least) {
  if (vectors.empty()) return {};
  const int size = vectors.size(), length = vectors.front().size();
  Eigen::MatrixXf columns(length, size);
  for (int i = 0; i < size; ++i) columns.col(i) = Eigen::VectorXf::Map(vectors[i].data(), length);

  // Each vector looks only at later ones, which halves the work, and a block at a time, which bounds the memory.
  constexpr int kBlock = 128;
  std::vector<std::vector<int>> nearest(size);
  tbb::parallel_for(0, size, kBlock, [&](int first) {
    const Eigen::MatrixXf products =
        columns.rightCols(size - first).transpose() * columns.middleCols(first, std::min(kBlock, size - first));
    for (int column = 0; column < products.cols(); ++column) {
      std::vector<std::pair<float, int>> near;
      for (int row = column + 1; row < products.rows(); ++row) {
        if (products(row, column) >= least) near.emplace_back(-products(row, column), first + row);
      }
      const auto kept = near.begin() + std::min<int>(count, near.size());
      std::partial_sort(near.begin(), kept, near.end());
      for (auto one = near.begin(); one != kept; ++one) nearest[first + column].push_back(one->second);
    }
  });

  std::vector<std::pair<int, int>> pairs;
  for (int i = 0; i < size; ++i) {
    for (const int other : nearest[i]) pairs.emplace_back(i, other);
  }
  return pairs;
}

}  // namespace egotrack
