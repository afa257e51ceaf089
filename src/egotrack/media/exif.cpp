#include "egotrack/media/exif.h"

#include <cstdlib>
#include <string>

#include "egotrack/media/exif_tags.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

std::string text_of(ExifData& data, ExifIfd directory, ExifTag tag) {
  const ExifEntry* entry = exif_content_get_entry(data.ifd[directory], tag);
  if (!entry || !entry->data || entry->format != EXIF_FORMAT_ASCII) return {};
  const std::string_view text(reinterpret_cast<const char*>(entry->data), entry->size);
  return std::string(text.substr(0, text.find('\0')));
}

int orientation_of(ExifData& data) {
  // Directory 1 holds the thumbnail's orientation, which can differ.
  const ExifEntry* entry = exif_content_get_entry(data.ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int value = exif_get_short(entry->data, exif_data_get_byte_order(&data));
  return 1 <= value && value <= 8 ? value : 1;
}

}  // namespace

ExifTags load_exif(std::string_view block) {
  const std::string bytes = std::string(block.starts_with(kExifHeader) ? "" : kExifHeader).append(block);
  ExifTags data(exif_data_new(), exif_data_unref);
  // Repairing the data would add the present time where a date is missing.
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return data;
}

Exif parse_exif(std::string_view block) {
  if (block.empty()) return {};
  const ExifTags data = load_exif(block);
  const auto text = [&](ExifTag tag) { return text_of(*data, EXIF_IFD_EXIF, tag); };
  Exif exif{.orientation = orientation_of(*data),
            .taken_s = find_date_and_time(text(EXIF_TAG_DATE_TIME_ORIGINAL)),
            .zone_s = parse_zone(text(EXIF_TAG_OFFSET_TIME_ORIGINAL)),
            .edited_s = find_date_and_time(text_of(*data, EXIF_IFD_0, EXIF_TAG_DATE_TIME))};
  if (exif.taken_s) {
    const std::string digits = text(EXIF_TAG_SUB_SEC_TIME_ORIGINAL);
    *exif.taken_s += std::strtod(("0." + digits.substr(0, digits.find_first_not_of("0123456789"))).c_str(), nullptr);
  } else {
    exif.taken_s = find_date_and_time(text(EXIF_TAG_DATE_TIME_DIGITIZED));
  }
  return exif;
}

}  // namespace egotrack
