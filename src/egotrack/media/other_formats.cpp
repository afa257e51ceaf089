// PNG, WebP, TIFF, BMP and the rest, by OpenCV, which also applies their orientation.

#include <fstream>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/media/photo_format.h"

namespace egotrack {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
constexpr std::size_t kMaxExifBytes = 1 << 16;  // libexif reads no further.

std::size_t big_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

std::size_t little_endian(std::string_view bytes) { return big_endian(std::string(bytes.rbegin(), bytes.rend())); }

// PNG and WebP files are both a row of chunks, each under a header of 8 bytes that gives its name and length.
std::string exif_chunk(const std::filesystem::path& file, bool png) {
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(png ? 8 : 12);
  for (std::string header(8, '\0'); stream.read(header.data(), header.size());) {
    const std::string name = header.substr(png ? 4 : 0, 4);
    const std::size_t length = png ? big_endian(header.substr(0, 4)) : little_endian(header.substr(4));
    if (name == (png ? "eXIf" : "EXIF")) {
      std::string block(std::min(length, kMaxExifBytes), '\0');
      return stream.read(block.data(), block.size()) ? block : "";
    }
    stream.seekg(length + (png ? 4 : length % 2), std::ios::cur);  // A checksum, or padding.
  }
  return {};
}

// OpenCV tells a picture's size only by decoding it, and a small PNG file can hold a vast one.
void check_png(std::string_view bytes) {
  if (bytes.size() < 24 || bytes.rfind("IEND") == bytes.npos)
    throw Error("the PNG file is cut short; copy it from the camera again");
  check_pixel_count(big_endian(bytes.substr(16, 4)), big_endian(bytes.substr(20, 4)));
}

bool recognises(std::string_view /*head*/) { return true; }

Picture decode(std::string_view bytes, int long_side) {
  if (bytes.starts_with(kPngSignature)) check_png(bytes);
  // OpenCV would print its own account of a damaged file, in the middle of ours.
  [[maybe_unused]] static const auto silenced = setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  cv::Mat bgr;
  try {
    bgr =
        cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())}, cv::IMREAD_COLOR);
  } catch (const cv::Exception& error) {
    throw Error("the picture cannot be decoded (" + error.err + "); save it again as JPEG");
  }
  if (bgr.empty()) throw Error("the file is damaged, or is not a picture; copy it from the camera again");
  check_pixel_count(bgr.cols, bgr.rows);
  return {reduced(bgr, long_side), bgr.size()};
}

std::string read_exif(const std::filesystem::path& file) {
  const std::string head = read_head(file, 16);
  if (head.starts_with(kPngSignature) || head.starts_with("RIFF")) return exif_chunk(file, head[0] != 'R');
  const bool tiff = head.starts_with("II") || head.starts_with("MM");  // Which is its own EXIF block.
  return tiff ? read_head(file, kMaxExifBytes) : "";
}

}  // namespace

const PhotoFormat other_formats{recognises, decode, read_exif};

}  // namespace egotrack
