#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace egotrack {

// Times are seconds since 1970-01-01 00:00 on the camera's clock.
struct Exif {
  int orientation = 1;  // 1 to 8.
  std::optional<double> taken_s;
  std::optional<double> zone_s;    // How far `taken_s` is ahead of UTC.
  std::optional<double> edited_s;  // Read only if the block lacks the original time.
  bool oriented = false;           // It states an orientation.
  bool from_xmp = false;           // `taken_s` and its zone are XMP's.
  std::string make, model, serial;
};

// `block` is a TIFF structure, with or without "Exif\0\0" before it. What is missing or garbled keeps its default.
// The XMP packet is asked only if the block does not tell when the photo was taken.
Exif parse_exif(std::string_view block, std::string_view xmp = {});

}  // namespace egotrack
