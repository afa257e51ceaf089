#pragma once

#include <map>
#include <span>
#include <string>

#include "egotrack/core/box.h"
#include "egotrack/media/video_planes.h"

namespace egotrack {

// One person in one frame, in the picture's own pixels. Either box may be empty.
struct Marked {
  int person = 0;  // Their number, which chooses the colour.
  Box face, body;
};

// Draws boxes and names on the frames of one video.
class Overlay {
 public:
  // `names` are by person.
  explicit Overlay(std::map<int, std::string> names) : names_(std::move(names)) {}

  // A pixel of the picture is shown `pixel_width` times as wide as it is high.
  void draw(const Planes& picture, std::span<const Marked> people, double pixel_width = 1);

  // In the bottom left corner.
  static void caption(const Planes& picture, const std::string& text);

 private:
  std::map<int, std::string> names_;
  std::map<int, Planes> labels_;  // Each is made when its person first appears.
};

}  // namespace egotrack
