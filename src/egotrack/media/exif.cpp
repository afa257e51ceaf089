#include "egotrack/media/exif.h"

#include <cstdlib>
#include <string>

#include "egotrack/media/exif_tags.h"
#include "egotrack/media/spelled_time.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

constexpr std::size_t kLongestExifText = 100;

std::string text_of(ExifData& data, ExifIfd directory, ExifTag tag) {
  const ExifEntry* entry = exif_content_get_entry(data.ifd[directory], tag);
  if (!entry || !entry->data || entry->format != EXIF_FORMAT_ASCII) return {};
  const std::string_view text(reinterpret_cast<const char*>(entry->data), entry->size);
  std::string trimmed(text.substr(0, std::min(text.find('\0'), kLongestExifText)));
  return trimmed.erase(trimmed.find_last_not_of(' ') + 1);
}

std::optional<int> orientation_of(ExifData& data) {
  // Directory 1 holds the thumbnail's orientation, which can differ.
  const ExifEntry* entry = exif_content_get_entry(data.ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return std::nullopt;
  const int value = exif_get_short(entry->data, exif_data_get_byte_order(&data));
  return 1 <= value && value <= 8 ? std::optional(value) : std::nullopt;
}

// A property is an attribute or an element. `xap` is the older prefix of `xmp`.
void take_xmp_time(std::string_view xmp, Exif& exif) {
  for (const std::string_view property :
       {"exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate", "xap:CreateDate"}) {
    const std::size_t at = xmp.find(property);
    if (at == xmp.npos) continue;
    std::string_view value = xmp.substr(at + property.size());
    value.remove_prefix(std::min(value.find_first_not_of("=>\"' "), value.size()));
    const std::optional<SpelledTime> time = parse_spelled_time(value.substr(0, value.find_first_of("<\"'")));
    if (!time) continue;
    exif.taken_s = time->day_first_s;
    exif.zone_s = time->zone_s;
    exif.from_xmp = true;
    return;
  }
}

Exif parse_exif_block(std::string_view block) {
  const ExifTags data = load_exif(block);
  const auto text = [&](ExifTag tag) { return text_of(*data, EXIF_IFD_EXIF, tag); };
  const std::optional<int> orientation = orientation_of(*data);
  Exif exif{.orientation = orientation.value_or(1),
            .taken_s = find_date_and_time(text(EXIF_TAG_DATE_TIME_ORIGINAL)),
            .zone_s = parse_zone(text(EXIF_TAG_OFFSET_TIME_ORIGINAL)),
            .oriented = orientation.has_value(),
            .make = text_of(*data, EXIF_IFD_0, EXIF_TAG_MAKE),
            .model = text_of(*data, EXIF_IFD_0, EXIF_TAG_MODEL),
            .serial = text(EXIF_TAG_BODY_SERIAL_NUMBER)};
  if (exif.taken_s) {
    const std::string digits = text(EXIF_TAG_SUB_SEC_TIME_ORIGINAL);
    *exif.taken_s += std::strtod(("0." + digits.substr(0, digits.find_first_not_of("0123456789"))).c_str(), nullptr);
  } else {
    exif.taken_s = find_date_and_time(text(EXIF_TAG_DATE_TIME_DIGITIZED));
    exif.edited_s = find_date_and_time(text_of(*data, EXIF_IFD_0, EXIF_TAG_DATE_TIME));
  }
  return exif;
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

Exif parse_exif(std::string_view block, std::string_view xmp) {
  Exif exif = block.empty() ? Exif{} : parse_exif_block(block);
  if (!exif.taken_s) take_xmp_time(xmp, exif);
  return exif;
}

}  // namespace egotrack
