#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "egotrack/core/progress.h"
#include "egotrack/media/video_writer.h"

namespace egotrack {

enum class ShownBoxes { both, face, body };

struct RenderRequest {
  std::filesystem::path study, output;
  std::string recording;  // Its path or its name. It may be empty if the study has only one.
  ShownBoxes boxes = ShownBoxes::both;
  bool sound = true;
  std::optional<double> photos_per_s;  // Only for a photo-stream.
};

inline constexpr double kDefaultPhotosPerS = 2;

struct Rendered {
  std::string recording;  // Its name.
  int people = 0;         // Who have a box in the video.
  WrittenVideo video;
};

// Writes a recording of a study as a video, with its people's boxes and names.
Rendered render(const RenderRequest& request, const Progress& progress = no_progress);

}  // namespace egotrack
