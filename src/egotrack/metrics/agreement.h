#pragma once

#include <optional>

namespace egotrack {

// A value and its 95% confidence interval.
struct Estimate {
  double value = 0, low = 0, high = 0;

  Estimate scaled(double factor) const { return {value * factor, low * factor, high * factor}; }
};

// How the program and a coder answered one yes-or-no question about a random sample of frames. Each measure is empty
// where the sample does not define it.
struct Agreement {
  int both = 0, only_program = 0, only_coder = 0, neither = 0;  // Who said yes.

  void add(bool program, bool coder);
  int size() const { return both + only_program + only_coder + neither; }

  // With Wilson's intervals.
  std::optional<Estimate> precision() const;
  std::optional<Estimate> recall() const;
  // Cohen's.
  std::optional<Estimate> kappa() const;
  // The program's share of yes, less the coder's.
  std::optional<Estimate> bias() const;
};

}  // namespace egotrack
