#pragma once

#include <span>

namespace egotrack {

inline constexpr int kApplicationId = 0x45676F54;  // "EgoT", in the file's header.

// Step i takes a database from format i to format i + 1, so a new study runs them all.
std::span<const char* const> schema_steps();

}  // namespace egotrack
