#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "egotrack/media/frame_source.h"
#include "egotrack/media/picture_shape.h"

namespace egotrack {

// The largest photo that is decoded. Phones reach 200 million pixels.
inline constexpr double kMaxPhotoPixels = 210e6;

// What a file tells without being decoded. Whatever it lacks, or has lost to damage, is empty.
struct PhotoHeader {
  std::string exif, xmp;
  PictureShape shape;         // Before EXIF's orientation,
  bool ignores_exif = false;  // which does not count where the container states a turn of its own.
};

// One family of picture files.
struct PhotoFormat {
  // From the file's first 16 bytes.
  bool (*recognises)(std::string_view head);
  // Upright, and reduced as reduction() says. Throws Error with the cause, which does not name the file.
  Picture (*decode)(std::string_view bytes, int long_side);
  PhotoHeader (*read_header)(const std::filesystem::path& file);
};

extern const PhotoFormat jpeg_format, heif_format, other_formats;

const PhotoFormat& format_of(std::string_view head);

// At most `count` bytes from the start of a file. Empty if it cannot be read.
std::string read_head(const std::filesystem::path& file, std::size_t count);

// Throws Error for more than kMaxPhotoPixels.
void check_pixel_count(double width, double height);

// The largest of 1, 2, 4 and 8 that a picture can be divided by and still have a long side of `long_side`.
int reduction(cv::Size size, int long_side);

cv::Mat reduced(const cv::Mat& pixels, int long_side);

// Turns and mirrors a picture as its EXIF orientation asks.
Picture made_upright(const Picture& stored, int orientation);

}  // namespace egotrack
