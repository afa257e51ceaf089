#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string>

#include "egotrack/media/frame_source.h"

namespace egotrack {

// All that a faithful copy of a photo needs, and nothing else of its file.
struct WholePhoto {
  cv::Mat pixels;       // Upright and at full size. Grey, BGR or BGRA, in 8 or 16 bits.
  std::string exif;     // A TIFF structure with the times, the colour space and the location alone. It may be empty.
  std::string profile;  // ICC. Empty if there is none.
  bool colours_unknown = false;  // The file describes its colours in a way that no copy can repeat.

  // It may share the pixels.
  Picture picture() const;
};

enum class Location { drop, keep };

// An Error gives the cause and the way out, and leaves it to the caller to name the file.
WholePhoto read_whole_photo(const std::filesystem::path& file, Location location = Location::drop);

// Throws UsageError unless the name is that of a JPEG, PNG or WebP file. Only these can hold a time and a profile.
void check_photo_name(const std::filesystem::path& output);

// The extension for a copy of `file`: its own if that can be written, else the nearest in kind.
std::string writable_extension(const std::filesystem::path& file);

// Writes a photo, whole or not at all, in the format of its name and within 41 dB of the pixels. Returns false if the
// file does not describe the colours as the original did.
bool write_whole_photo(const std::filesystem::path& output, const WholePhoto& photo);

}  // namespace egotrack
