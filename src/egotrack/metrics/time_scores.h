#pragma once

#include <optional>

#include "egotrack/core/spans.h"

namespace egotrack {

// How two accounts of when something was so agree, moment by moment. A measure with nothing to count is empty.
struct TimeAgreement {
  double scored_s = 0, true_s = 0, found_s = 0, both_s = 0;

  std::optional<double> precision() const { return ratio(both_s, found_s); }
  std::optional<double> recall() const { return ratio(both_s, true_s); }
  std::optional<double> f() const { return ratio(2 * both_s, true_s + found_s); }
  // Cohen's: the agreement beyond chance, over the most that there could be.
  std::optional<double> kappa() const {
    return ratio(2 * (both_s * scored_s - true_s * found_s),
                 true_s * (scored_s - found_s) + found_s * (scored_s - true_s));
  }

  TimeAgreement& operator+=(const TimeAgreement& other) {
    scored_s += other.scored_s;
    true_s += other.true_s;
    found_s += other.found_s;
    both_s += other.both_s;
    return *this;
  }

 private:
  static std::optional<double> ratio(double part, double whole) {
    return whole > 0 ? std::optional(part / whole) : std::nullopt;
  }
};

// Of two sets of microseconds, both within the `scored` ones.
inline TimeAgreement agreement_of(const Spans& truth, const Spans& found, std::int64_t scored) {
  return {to_seconds(scored), to_seconds(length(truth)), to_seconds(length(found)),
          to_seconds(length(intersection(truth, found)))};
}

}  // namespace egotrack
