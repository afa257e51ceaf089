#pragma once

#include <cmath>
#include <format>
#include <string_view>
#include <type_traits>

#include "egotrack/core/errors.h"

namespace egotrack {

// Gives a setting's field the user's value. Throws UsageError outside the range, or for a fraction of a count.
template <typename Number>
void set_in_range(Number& field, std::string_view name, double value, double lowest, double highest) {
  constexpr bool counts = std::is_integral_v<Number>;
  if (!(lowest <= value && value <= highest) || (counts && value != std::round(value))) {
    throw UsageError(std::format("{} must be a {}number from {} to {}, got {}", name, counts ? "whole " : "", lowest,
                                 highest, value));
  }
  field = static_cast<Number>(value);
}

}  // namespace egotrack
