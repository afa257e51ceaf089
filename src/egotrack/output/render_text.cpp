#include "egotrack/output/render_text.h"

#include <pango/pangocairo.h>

#include <memory>

#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

template <class T, class Free>
auto owned(T* object, Free free) {
  return std::unique_ptr<T, Free>(object, free);
}

}  // namespace

cv::Mat ink_of(std::string_view text, int font_pixels, int max_width) {
  const auto context = owned(pango_font_map_create_context(pango_cairo_font_map_get_default()), g_object_unref);
  const auto layout = owned(pango_layout_new(context.get()), g_object_unref);
  const auto font = owned(pango_font_description_from_string("Sans Bold"), pango_font_description_free);
  pango_font_description_set_absolute_size(font.get(), font_pixels * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_single_paragraph_mode(layout.get(), true);
  pango_layout_set_width(layout.get(), max_width * PANGO_SCALE);
  pango_layout_set_ellipsize(layout.get(), PANGO_ELLIPSIZE_END);
  pango_layout_set_text(layout.get(), valid_utf8(text).c_str(), -1);

  PangoRectangle extent;  // A script that runs from the right does not begin at 0.
  pango_layout_get_pixel_extents(layout.get(), nullptr, &extent);
  const cv::Size size(std::max(extent.width, 1), std::max(extent.height, 1));
  const auto surface =
      owned(cairo_image_surface_create(CAIRO_FORMAT_A8, size.width, size.height), cairo_surface_destroy);
  const auto pen = owned(cairo_create(surface.get()), cairo_destroy);
  cairo_move_to(pen.get(), -extent.x, -extent.y);
  pango_cairo_show_layout(pen.get(), layout.get());
  cairo_surface_flush(surface.get());
  return cv::Mat(size, CV_8U, cairo_image_surface_get_data(surface.get()),
                 cairo_image_surface_get_stride(surface.get()))
      .clone();
}

}  // namespace egotrack
