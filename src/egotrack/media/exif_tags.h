#pragma once

#include <libexif/exif-data.h>

#include <memory>
#include <string_view>

namespace egotrack {

inline constexpr std::string_view kExifHeader{"Exif\0\0", 6};

using ExifTags = std::unique_ptr<ExifData, decltype(&exif_data_unref)>;

// The tags of a block as parse_exif() takes it, with none added or repaired.
ExifTags load_exif(std::string_view block);

}  // namespace egotrack
