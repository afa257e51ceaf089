#pragma once

#include <CLI/CLI.hpp>

#include "egotrack/jobs/camera_options.h"

namespace egotrack::cli {

inline void add_camera_options(CLI::App& command, CameraOptions& options) {
  const auto add = [&](const char* name, std::optional<std::string>& text, const char* kind, const char* help) {
    command.add_option_function<std::string>(
               name, [&text](const std::string& typed) { text = typed; }, help)
        ->option_text(kind)
        ->group("THE CAMERA (a study keeps these with each recording, until they are given as auto)");
  };
  add("--zone", options.zone, "ZONE", "The wearer's time zone, such as Europe/Madrid or +02:00");
  add("--clock-offset", options.clock_offset, "TIME", "Added to the camera's clock, such as -1h30m or 90s");
  add("--interval", options.interval, "TIME", "From frame to frame in time-lapse videos, and in photos without times");
  add("--rotate", options.rotate, "DEGREES", "Turn every picture clockwise by 0, 90, 180 or 270");
}

}  // namespace egotrack::cli
