#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace egotrack {

// Told how far a stage has come. It is called from one thread at a time, and may throw to stop the work.
using Progress = std::function<void(std::string_view stage, std::size_t done, std::size_t total)>;

inline void no_progress(std::string_view /*stage*/, std::size_t /*done*/, std::size_t /*total*/) {}

}  // namespace egotrack
