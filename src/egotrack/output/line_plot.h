#pragma once

#include <string>
#include <vector>

namespace egotrack {

// Shares from 0 to 1, against a quantity that runs from 0 to `x_end`.
struct LinePlot {
  struct Line {
    std::string name;
    std::vector<double> shares;  // At least two, evenly spaced over the whole axis.
    bool prominent = false;
  };

  std::string title, x_name, y_name;
  double x_end = 1;
  std::vector<Line> lines;
};

std::string as_svg(const LinePlot& plot);

}  // namespace egotrack
