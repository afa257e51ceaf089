// HEIC, HEIF and AVIF, by libheif.

#include <libheif/heif.h>
#include <libheif/heif_properties.h>

#include <array>
#include <format>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <span>

#include "egotrack/core/errors.h"
#include "egotrack/media/exif.h"
#include "egotrack/media/photo_format.h"

namespace egotrack {
namespace {

using Context = std::unique_ptr<heif_context, decltype(&heif_context_free)>;
using Handle = std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)>;
using Image = std::unique_ptr<heif_image, decltype(&heif_image_release)>;

void check(const heif_error& error) {
  if (error.code == heif_error_Ok) return;
  const std::string_view cause = error.message;
  throw Error(std::format("the HEIF file cannot be decoded ({}); copy it from the camera again",
                          cause.substr(0, cause.find('\n'))));
}

Context new_context() {
  Context context(heif_context_alloc(), heif_context_free);
  heif_context_set_max_decoding_threads(context.get(), 0);  // Photos are already decoded side by side.
  return context;
}

Handle primary_image(const Context& context) {
  heif_image_handle* handle = nullptr;
  check(heif_context_get_primary_image_handle(context.get(), &handle));
  return {handle, heif_image_handle_release};
}

std::string metadata_block(const Handle& handle, const char* type) {
  heif_item_id id = 0;
  if (heif_image_handle_get_list_of_metadata_block_IDs(handle.get(), type, &id, 1) == 0) return {};
  std::string block(heif_image_handle_get_metadata_size(handle.get(), id), '\0');
  check(heif_image_handle_get_metadata(handle.get(), id, block.data()));
  return block;
}

// Four bytes give the distance to the TIFF structure: 0, or 6 when "Exif\0\0" comes first.
std::string exif_block(const Handle& handle) { return metadata_block(handle, "Exif").erase(0, 4); }

bool container_states_turn(const Context& context, const Handle& handle) {
  const heif_item_id id = heif_image_handle_get_item_id(handle.get());
  return heif_item_get_properties_of_type(context.get(), id, heif_item_property_type_transform_rotation, nullptr, 0) ||
         heif_item_get_properties_of_type(context.get(), id, heif_item_property_type_transform_mirror, nullptr, 0);
}

bool is_heif(std::string_view head) { return head.size() >= 8 && head.substr(4, 4) == "ftyp"; }

Picture decode_heif(std::string_view bytes, int long_side) {
  const Context context = new_context();
  check(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr));
  const Handle handle = primary_image(context);
  check_pixel_count(heif_image_handle_get_width(handle.get()), heif_image_handle_get_height(handle.get()));

  heif_image* decoded = nullptr;
  check(heif_decode_image(handle.get(), &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGB, nullptr));
  const Image image(decoded, heif_image_release);
  int stride = 0;
  std::uint8_t* pixels = heif_image_get_plane(decoded, heif_channel_interleaved, &stride);
  const cv::Mat rgb(heif_image_get_primary_height(decoded), heif_image_get_primary_width(decoded), CV_8UC3, pixels,
                    stride);
  Picture picture{.full_size = rgb.size()};
  cv::cvtColor(reduced(rgb, long_side), picture.bgr, cv::COLOR_RGB2BGR);

  // libheif has applied the container's turn. Phones repeat it in EXIF; some converters state it only there.
  if (container_states_turn(context, handle)) return picture;
  return made_upright(picture, parse_exif(exif_block(handle)).orientation);
}

// A reflection and a turn do not commute, so the container's steps are followed in their order.
PictureShape container_shape(const Context& context, const Handle& handle) {
  PictureShape shape{heif_image_handle_get_width(handle.get()), heif_image_handle_get_height(handle.get())};
  const heif_item_id id = heif_image_handle_get_item_id(handle.get());
  std::array<heif_property_id, 8> steps{};
  const int count = heif_item_get_transformation_properties(context.get(), id, steps.data(), steps.size());
  for (const heif_property_id step : std::span(steps).first(count)) {
    const heif_item_property_type type = heif_item_get_property_type(context.get(), id, step);
    if (type == heif_item_property_type_transform_rotation) {
      shape.turn += 360 - heif_item_get_property_transform_rotation_ccw(context.get(), id, step);
    } else if (type == heif_item_property_type_transform_mirror) {
      const bool upside_down =
          heif_item_get_property_transform_mirror(context.get(), id, step) == heif_transform_mirror_direction_vertical;
      shape.turn = 360 - shape.turn + (upside_down ? 180 : 0);
      shape.mirrored = !shape.mirrored;
    }
    shape.turn %= 360;
  }
  return shape;
}

PhotoHeader read_heif_header(const std::filesystem::path& file) {
  try {
    const Context context = new_context();
    check(heif_context_read_from_file(context.get(), file.c_str(), nullptr));
    const Handle handle = primary_image(context);
    return {exif_block(handle), metadata_block(handle, "mime"), container_shape(context, handle),
            container_states_turn(context, handle)};
  } catch (const Error&) {
    return {};  // Decoding will name the damage.
  }
}

}  // namespace

const PhotoFormat heif_format{is_heif, decode_heif, read_heif_header};

}  // namespace egotrack
