#include "egotrack/metrics/agreement.h"

#include <algorithm>
#include <cmath>

namespace egotrack {
namespace {

constexpr double kZ = 1.959963984540054;  // 95% of a normal distribution lies within this many deviations.

// Without it, a sample with no disagreement would claim to be certain (Agresti and Min, 2005).
constexpr double kAddedToEachCell = 0.5;

double square(double value) { return value * value; }

std::optional<Estimate> wilson(int hits, int trials) {
  if (trials == 0) return {};
  const double share = 1.0 * hits / trials, weight = trials + square(kZ);
  const double centre = (hits + square(kZ) / 2) / weight;
  const double reach = kZ * std::sqrt(hits * (1 - share) + square(kZ) / 4) / weight;
  return Estimate{share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

// The four cells as shares of their sum.
struct Shares {
  Shares(const Agreement& counts, double added)
      : size(counts.size() + 4 * added),
        both((counts.both + added) / size),
        only_program((counts.only_program + added) / size),
        only_coder((counts.only_coder + added) / size),
        neither((counts.neither + added) / size) {}

  double program() const { return both + only_program; }
  double coder() const { return both + only_coder; }
  double by_chance() const { return program() * coder() + (1 - program()) * (1 - coder()); }

  double kappa() const { return (both + neither - by_chance()) / (1 - by_chance()); }
  // Fleiss, Cohen and Everitt, 1969.
  double kappa_variance() const {
    const double lack = 1 - kappa(), yes = program() + coder();
    const double agreed = both * square(1 - yes * lack) + neither * square(1 - (2 - yes) * lack);
    const double disagreed = square(lack) * (only_program * square(1 - bias()) + only_coder * square(1 + bias()));
    return (agreed + disagreed - square(kappa() - by_chance() * lack)) / (size * square(1 - by_chance()));
  }

  double bias() const { return only_program - only_coder; }
  double bias_variance() const { return (only_program + only_coder - square(bias())) / size; }

  double size, both, only_program, only_coder, neither;
};

// For a measure from -1 to 1. The interval's centre is that of the padded cells, so it may have to stretch to `value`.
Estimate wald(double value, double centre, double variance) {
  const double reach = kZ * std::sqrt(variance);
  return {value, std::min(std::max(centre - reach, -1.0), value), std::max(std::min(centre + reach, 1.0), value)};
}

}  // namespace

void Agreement::add(bool program, bool coder) {
  if (program == coder) {
    ++(program ? both : neither);
  } else {
    ++(program ? only_program : only_coder);
  }
}

std::optional<Estimate> Agreement::precision() const { return wilson(both, both + only_program); }

std::optional<Estimate> Agreement::recall() const { return wilson(both, both + only_coder); }

std::optional<Estimate> Agreement::kappa() const {
  if (both == size() || neither == size()) return {};  // Chance alone would agree every time.
  const Shares padded(*this, kAddedToEachCell);
  return wald(Shares(*this, 0).kappa(), padded.kappa(), padded.kappa_variance());
}

std::optional<Estimate> Agreement::bias() const {
  if (size() == 0) return {};
  const Shares padded(*this, kAddedToEachCell);
  return wald(Shares(*this, 0).bias(), padded.bias(), padded.bias_variance());
}

}  // namespace egotrack
