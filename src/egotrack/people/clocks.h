#pragma once

#include <compare>
#include <optional>
#include <span>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/spans.h"
#include "egotrack/people/timeline.h"

namespace egotrack {

// Times on one clock can be compared, so recordings on it overlap where their times do.
struct CommonClock {
  std::optional<int> undated_recording;  // A recording with no date has a clock of its own.
  std::optional<double> utc_offset_s;    // The wearer's clock is another after a flight, or in summer.

  auto operator<=>(const CommonClock&) const = default;
};

// One for each analysis. A dated recording that does not know its zone has that of the nearest one that does.
std::vector<CommonClock> clocks_of(std::span<const Analysis> analyses);

// The microseconds on its recording's clock that a frame stands for. Empty where they are unknown.
Span time_of(const Timeline& timeline, int frame);

}  // namespace egotrack
