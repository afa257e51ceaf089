// PNG, WebP, TIFF, BMP and the rest, by OpenCV, which also applies their orientation.

#include <tiffio.h>
#include <webp/decode.h>

#include <cmath>
#include <fstream>
#include <memory>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <sstream>
#include <tiffio.hxx>

#include "egotrack/core/errors.h"
#include "egotrack/media/photo_format.h"

namespace egotrack {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
constexpr const char* kNoPicture = "the file is damaged, or is not a picture; copy it from the camera again";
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

cv::Size2d tiff_size(std::string_view bytes) {
  [[maybe_unused]] static const std::pair silenced(TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr));
  std::istringstream stream{std::string(bytes)};
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFStreamOpen("", &stream), TIFFClose);
  if (!tiff) throw Error(kNoPicture);
  std::uint32_t width = 0, height = 0;
  TIFFGetField(tiff.get(), TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
  return cv::Size2d(width, height);
}

cv::Size2d webp_size(std::string_view bytes) {
  cv::Size size;
  if (!WebPGetInfo(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), &size.width, &size.height))
    throw Error(kNoPicture);
  return size;
}

// The oldest header has sides of 16 bits. In the others, a negative height puts the top row first.
cv::Size2d bmp_size(std::string_view bytes) {
  const std::size_t length = little_endian(bytes.substr(14, 4)) == 12 ? 2 : 4;
  const auto side = [&](std::size_t at) {
    return std::fabs(static_cast<int>(little_endian(bytes.substr(at, length))));
  };
  return {side(18), side(18 + length)};
}

// Two letters name the kind, and the sides follow in decimal. Comments may stand before either.
cv::Size2d pnm_size(std::string_view bytes) {
  constexpr std::size_t kLongestHeader = 1 << 16;
  std::istringstream header{std::string(bytes.substr(0, kLongestHeader))};
  header.ignore(2);
  const auto side = [&] {
    while ((header >> std::ws).peek() == '#') header.ignore(kLongestHeader, '\n');
    std::uint32_t pixels = 0;
    if (!(header >> pixels)) throw Error(kNoPicture);
    return static_cast<double>(pixels);
  };
  return {side(), side()};
}

// OpenCV tells a picture's size only by decoding it, and a small file can hold a vast one.
cv::Size2d stated_size(std::string_view bytes) {
  if (bytes.starts_with(kPngSignature)) {
    if (bytes.size() < 24 || bytes.rfind("IEND") == bytes.npos)
      throw Error("the PNG file is cut short; copy it from the camera again");
    return cv::Size2d(big_endian(bytes.substr(16, 4)), big_endian(bytes.substr(20, 4)));
  }
  if (bytes.starts_with("RIFF")) return webp_size(bytes);
  if (bytes.starts_with("II") || bytes.starts_with("MM")) return tiff_size(bytes);
  if (bytes.starts_with("BM") && bytes.size() >= 26) return bmp_size(bytes);
  if (bytes.starts_with("GIF") && bytes.size() >= 10)
    return cv::Size2d(little_endian(bytes.substr(6, 2)), little_endian(bytes.substr(8, 2)));
  if (bytes.starts_with('P')) return pnm_size(bytes);
  throw Error(kNoPicture);
}

bool is_other(std::string_view /*head*/) { return true; }

Picture decode_other(std::string_view bytes, int long_side) {
  const cv::Size2d size = stated_size(bytes);
  check_pixel_count(size.width, size.height);
  // OpenCV would print its own account of a damaged file, in the middle of ours.
  [[maybe_unused]] static const auto silenced = setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  cv::Mat bgr;
  try {
    bgr =
        cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())}, cv::IMREAD_COLOR);
  } catch (const cv::Exception& error) {
    throw Error("the picture cannot be decoded (" + error.err + "); save it again as JPEG");
  }
  if (bgr.empty()) throw Error(kNoPicture);
  return {reduced(bgr, long_side), bgr.size()};
}

PhotoHeader read_other_header(const std::filesystem::path& file) {
  const std::string head = read_head(file, 24);
  if (head.starts_with(kPngSignature) && head.size() == 24) {
    const auto side = [&](std::size_t at) { return static_cast<int>(big_endian(head.substr(at, 4))); };
    return {.exif = exif_chunk(file, /*png=*/true), .shape = {side(16), side(20)}};
  }
  if (head.starts_with("RIFF")) return {.exif = exif_chunk(file, /*png=*/false)};
  const bool tiff = head.starts_with("II") || head.starts_with("MM");  // Which is its own EXIF block.
  return {.exif = tiff ? read_head(file, kMaxExifBytes) : ""};
}

}  // namespace

const PhotoFormat other_formats{is_other, decode_other, read_other_header};

}  // namespace egotrack
