#pragma once

#include <optional>
#include <string>

#include "egotrack/core/recording.h"

namespace egotrack {

// What the user says of a camera, as they typed it. What they leave out stays as it was, and "auto" takes it back.
struct CameraOptions {
  std::optional<std::string> zone;          // Europe/Madrid, +02:00 or UTC+2.
  std::optional<std::string> clock_offset;  // -1h30m, 90s or +1:00:00.
  std::optional<std::string> interval;      // 30, 0.5s or 2min.
  std::optional<std::string> rotate;        // Degrees clockwise.

  bool empty() const { return !zone && !clock_offset && !interval && !rotate; }
};

// Throws UsageError, naming the option, for a value that it cannot take.
CameraSettings with_options(CameraSettings settings, const CameraOptions& options);

}  // namespace egotrack
