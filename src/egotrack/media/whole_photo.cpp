#include "egotrack/media/whole_photo.h"

#include <libheif/heif.h>
#include <tiffio.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <map>
#include <memory>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/core/letter_case.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/media/exif.h"
#include "egotrack/media/exif_tags.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/photo_source.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<uchar>;

constexpr double kLeastPsnr = 41;
constexpr std::size_t kLargestJpegProfile = 65'519;  // OpenCV writes it as one segment.

// Each format's settings, from the smallest file to the most faithful.
const std::map<std::string, std::vector<std::vector<int>>> kEncodings = [] {
  const auto jpeg = [](int quality, int sampling) {
    return std::vector<int>{cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_SAMPLING_FACTOR, sampling};
  };
  constexpr int kHalfColour = cv::IMWRITE_JPEG_SAMPLING_FACTOR_420, kFullColour = cv::IMWRITE_JPEG_SAMPLING_FACTOR_444;
  const std::vector jpegs{jpeg(93, kHalfColour), jpeg(96, kFullColour), jpeg(100, kFullColour)};
  return decltype(kEncodings){{".jpg", jpegs},
                              {".jpeg", jpegs},
                              {".jpe", jpegs},
                              {".png", {{}}},
                              {".webp", {{cv::IMWRITE_WEBP_QUALITY, 95}, {/*lossless*/}}}};
}();

std::string extension_of(const fs::path& file) { return lower_case(file.extension()); }

// Tags are chosen, and not struck out, because makers hide previews and positions in tags of their own.
std::string harmless_exif(std::string_view block, Location location) {
  static const std::set<int> kept_tags{
      EXIF_TAG_DATE_TIME,    EXIF_TAG_DATE_TIME_ORIGINAL,    EXIF_TAG_DATE_TIME_DIGITIZED,
      EXIF_TAG_OFFSET_TIME,  EXIF_TAG_OFFSET_TIME_ORIGINAL,  EXIF_TAG_OFFSET_TIME_DIGITIZED,
      EXIF_TAG_SUB_SEC_TIME, EXIF_TAG_SUB_SEC_TIME_ORIGINAL, EXIF_TAG_SUB_SEC_TIME_DIGITIZED,
      EXIF_TAG_COLOR_SPACE,  EXIF_TAG_WHITE_POINT,           EXIF_TAG_PRIMARY_CHROMATICITIES,
      EXIF_TAG_GAMMA,        EXIF_TAG_EXIF_VERSION};
  const auto is_kept = [&](int directory, ExifTag tag) {
    if (directory == EXIF_IFD_GPS) return location == Location::keep;
    if (directory == EXIF_IFD_INTEROPERABILITY) return tag == EXIF_TAG_INTEROPERABILITY_INDEX;  // It tells Adobe RGB.
    return directory != EXIF_IFD_1 && kept_tags.contains(tag);
  };
  const ExifTags original = load_exif(block), copy = load_exif({});
  exif_data_set_byte_order(copy.get(), exif_data_get_byte_order(original.get()));
  bool any = false;
  for (int directory = 0; directory < EXIF_IFD_COUNT; ++directory) {
    ExifContent* from = original->ifd[directory];
    for (ExifEntry* entry : std::vector(from->entries, from->entries + from->count)) {
      if (!is_kept(directory, entry->tag)) continue;
      exif_entry_ref(entry);
      exif_content_remove_entry(from, entry);
      exif_content_add_entry(copy->ifd[directory], entry);
      exif_entry_unref(entry);
      any = true;
    }
  }
  if (!any) return {};
  unsigned char* saved = nullptr;
  unsigned size = 0;
  exif_data_save_data(copy.get(), &saved, &size);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(saved, std::free);
  return {saved + kExifHeader.size(), saved + size};
}

void read_heif_colours(const fs::path& file, WholePhoto& photo) {
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(), heif_context_free);
  heif_image_handle* image = nullptr;
  if (heif_context_read_from_file(context.get(), file.c_str(), nullptr).code != heif_error_Ok ||
      heif_context_get_primary_image_handle(context.get(), &image).code != heif_error_Ok)
    throw Error("the file changed while it was read; try again");
  photo.profile.resize(heif_image_handle_get_raw_color_profile_size(image));
  heif_color_profile_nclx* codes = nullptr;
  if (!photo.profile.empty()) {
    heif_image_handle_get_raw_color_profile(image, photo.profile.data());
  } else if (heif_image_handle_get_nclx_color_profile(image, &codes).code == heif_error_Ok) {
    photo.colours_unknown = codes->color_primaries > heif_color_primaries_SMPTE_240M;  // Wider than sRGB.
    heif_nclx_color_profile_free(codes);
  }
  heif_image_handle_release(image);
}

std::string tiff_profile(const fs::path& file) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(file.c_str(), "r"), TIFFClose);
  std::uint32_t size = 0;
  const char* profile = nullptr;
  return tiff && TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &size, &profile) ? std::string(profile, size) : "";
}

// With its depth and transparency, and with a JPEG's colours interpolated as viewers do.
void read_unchanged(const fs::path& file, int orientation, WholePhoto& photo) {
  std::vector<int> types;
  std::vector<Bytes> blocks;
  std::string bytes = read_head(file, fs::file_size(file));
  const cv::Mat stored =
      cv::imdecodeWithMetadata(cv::Mat(1, bytes.size(), CV_8U, bytes.data()), types, blocks, cv::IMREAD_UNCHANGED);
  if (stored.empty() || stored.channels() == 2 || (stored.depth() != CV_8U && stored.depth() != CV_16U))
    throw Error("its kind of pixels cannot be copied; save it again as JPEG or PNG");
  photo.pixels = made_upright({stored, stored.size()}, orientation).bgr;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i] == cv::IMAGE_METADATA_ICCP) photo.profile.assign(blocks[i].begin(), blocks[i].end());
  }
}

cv::Mat in_8_bits(const cv::Mat& pixels) {
  if (pixels.depth() == CV_8U) return pixels;
  cv::Mat reduced;
  pixels.convertTo(reduced, CV_8U, 1.0 / 257);
  return reduced;
}

cv::Mat as_bgr(const cv::Mat& pixels) {
  cv::Mat bgr = in_8_bits(pixels);
  if (bgr.channels() != 3) cv::cvtColor(bgr, bgr, bgr.channels() == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_BGRA2BGR);
  return bgr;
}

// A profile states whether it is for grey, RGB or inks.
bool fits(std::string_view profile, const cv::Mat& pixels) {
  constexpr std::size_t kHeaderBytes = 128;
  return profile.size() >= kHeaderBytes && profile.substr(36, 4) == "acsp" &&
         profile.substr(16, 4) == (pixels.channels() == 1 ? "GRAY" : "RGB ");
}

}  // namespace

Picture WholePhoto::picture() const { return {as_bgr(pixels), pixels.size()}; }

WholePhoto read_whole_photo(const fs::path& file, Location location) {
  const std::string head = read_head(file, 16);
  const PhotoFormat& format = format_of(head);
  const bool heif = &format == &heif_format, tiff = head.starts_with("II") || head.starts_with("MM");
  // This also tells damage that OpenCV would pass over.
  const Picture checked = read_photo(file, heif ? std::numeric_limits<int>::max() : 1);

  const std::string exif = format.read_header(file).exif;
  WholePhoto photo{.exif = harmless_exif(exif, location)};
  if (heif) {
    photo.pixels = checked.bgr;
    read_heif_colours(file, photo);
  } else {
    read_unchanged(file, tiff ? 1 : parse_exif(exif).orientation, photo);  // OpenCV always turns a TIFF.
    if (tiff) photo.profile = tiff_profile(file);
  }
  return photo;
}

void check_photo_name(const fs::path& output) {
  if (!kEncodings.contains(extension_of(output)))
    throw UsageError(
        std::format("{}: a photo is written as .jpg, .png or .webp. Give it such a name.", output.string()));
}

std::string writable_extension(const fs::path& file) {
  static const std::set<std::string> lossy{".avif", ".heic", ".heif", ".jfif"};
  const std::string extension = extension_of(file);
  if (kEncodings.contains(extension)) return file.extension();
  return lossy.contains(extension) ? ".jpg" : ".png";
}

bool write_whole_photo(const fs::path& output, const WholePhoto& photo) {
  check_photo_name(output);
  const std::string extension = extension_of(output);
  const bool png = extension == ".png", jpeg = extension.starts_with(".j");
  const cv::Mat pixels = png ? photo.pixels : in_8_bits(photo.pixels);

  std::vector<int> types;
  std::vector<Bytes> blocks;
  const auto attach = [&](int type, const std::string& block) {
    types.push_back(type);
    blocks.emplace_back(block.begin(), block.end());
  };
  const bool profiled = fits(photo.profile, pixels) && !(jpeg && photo.profile.size() > kLargestJpegProfile);
  if (!photo.exif.empty()) attach(cv::IMAGE_METADATA_EXIF, photo.exif);
  if (profiled) attach(cv::IMAGE_METADATA_ICCP, photo.profile);

  Bytes bytes;
  for (const std::vector<int>& settings : kEncodings.at(extension)) {
    if (!cv::imencodeWithMetadata(extension, pixels, types, blocks, bytes, settings))
      throw Error(std::format("{} cannot be encoded. Save the photo again as JPEG or PNG.", output.string()));
    constexpr int kAsStored = cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION;
    if (png || cv::PSNR(cv::imdecode(bytes, kAsStored), as_bgr(pixels)) >= kLeastPsnr) break;
  }
  write_whole_file(output, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return !photo.colours_unknown && (profiled || photo.profile.empty());
}

}  // namespace egotrack
