#include "egotrack/core/box.h"

#include <gtest/gtest.h>

#include <random>

namespace egotrack {
namespace {

TEST(Box, IouEqualsCountingPixels) {
  std::mt19937 random(1);
  const auto number = [&] { return static_cast<double>(random() % 12); };
  const auto covers = [](const Box& box, int x, int y) {
    return box.left <= x && x < box.right() && box.top <= y && y < box.bottom();
  };
  for (int trial = 0; trial < 300; ++trial) {
    const Box a{number(), number(), number(), number()}, b{number(), number(), number(), number()};
    int both = 0, either = 0;
    for (int y = 0; y < 24; ++y) {
      for (int x = 0; x < 24; ++x) {
        both += covers(a, x, y) && covers(b, x, y);
        either += covers(a, x, y) || covers(b, x, y);
      }
    }
    EXPECT_DOUBLE_EQ(iou(a, b), static_cast<double>(both) / std::max(either, 1));
  }
}

}  // namespace
}  // namespace egotrack
