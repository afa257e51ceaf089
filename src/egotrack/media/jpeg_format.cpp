// JPEG by libjpeg-turbo. Its libjpeg interface is used because it reports every warning: TurboJPEG tells only the
// first, so a harmless one would hide a truncated file.

#include <cstdio>  // Before jpeglib.h, which needs it.

#include <jpeglib.h>

#include <jerror.h>

#include <format>
#include <memory>
#include <opencv2/core.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/media/exif.h"
#include "egotrack/media/photo_format.h"

namespace egotrack {
namespace {

constexpr int kMaxScans = 500;  // Real progressive files have about 10, and each costs a pass over the picture.

class Decompressor {
 public:
  explicit Decompressor(std::string_view bytes) {
    state_.err = jpeg_std_error(&errors_);
    errors_.error_exit = fail;
    errors_.emit_message = weigh_warning;
    jpeg_create_decompress(&state_);
    state_.client_data = this;
    state_.progress = &progress_;
    jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&state_, JPEG_APP0 + 1, 0xffff);
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(&state_); }

  cv::Size read_header() {
    jpeg_read_header(&state_, TRUE);
    return cv::Size(state_.image_width, state_.image_height);
  }

  int orientation() const {
    for (auto* marker = state_.marker_list; marker; marker = marker->next) {
      const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (block.starts_with("Exif")) return parse_exif(block).orientation;
    }
    return 1;
  }

  // BGR, or CMYK if the file has four channels.
  cv::Mat read_pixels(int reduction) {
    state_.scale_num = 1;
    state_.scale_denom = reduction;
    state_.out_color_space = state_.num_components == 4 ? JCS_CMYK : JCS_EXT_BGR;
    state_.do_fancy_upsampling = FALSE;
    jpeg_start_decompress(&state_);
    cv::Mat pixels(state_.output_height, state_.output_width, CV_8UC(state_.output_components));
    std::vector<JSAMPROW> rows(pixels.rows);
    for (int y = 0; y < pixels.rows; ++y) rows[y] = pixels.ptr(y);
    while (state_.output_scanline < state_.output_height)
      jpeg_read_scanlines(&state_, &rows[state_.output_scanline], state_.output_height - state_.output_scanline);

    // A file that lacks only its end marker is whole. One whose tail was never written decodes its filler as if it
    // were picture, and has bytes left over. A progressive one may lack whole scans.
    const bool bytes_left = state_.src->bytes_in_buffer > 16;
    jpeg_finish_decompress(&state_);
    if (ran_out_ && (bytes_left || state_.progressive_mode)) throw Error(kCutShort);
    return pixels;
  }

 private:
  static constexpr const char* kCutShort = "the JPEG file is cut short; copy it from the camera again";

  static Decompressor& owner(j_common_ptr state) { return *static_cast<Decompressor*>(state->client_data); }

  [[noreturn]] static void fail(j_common_ptr state) {
    if (owner(state).ran_out_) throw Error(kCutShort);
    char cause[JMSG_LENGTH_MAX];
    state->err->format_message(state, cause);
    throw Error(std::format("the JPEG file cannot be decoded ({}); copy it from the camera again", cause));
  }

  static void weigh_warning(j_common_ptr state, int /*level*/) {
    const int code = state->err->msg_code;
    if (code == JWRN_JPEG_EOF) owner(state).ran_out_ = true;
    // After one of these libjpeg goes on, and makes up the rest of the picture.
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) fail(state);
  }

  static void limit_scans(j_common_ptr state) {
    if (owner(state).state_.input_scan_number > kMaxScans)
      throw Error(std::format("the JPEG file has over {} scans; save it again as an ordinary JPEG", kMaxScans));
  }

  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{.progress_monitor = limit_scans};
  bool ran_out_ = false;
};

// JPEG files hold inks inverted, as Adobe writes them: 255 is no ink.
cv::Mat bgr_from_cmyk(const cv::Mat& cmyk) {
  cv::Mat inks[4], bgr;
  cv::split(cmyk, inks);
  const auto lit = [&](int ink) -> cv::Mat { return inks[ink].mul(inks[3], 1.0 / 255); };
  cv::merge(std::vector{lit(2), lit(1), lit(0)}, bgr);
  return bgr;
}

bool is_jpeg(std::string_view head) { return head.starts_with("\xff\xd8"); }

Picture decode_jpeg(std::string_view bytes, int long_side) {
  Decompressor decompressor(bytes);
  const cv::Size size = decompressor.read_header();
  check_pixel_count(size.width, size.height);
  const int orientation = decompressor.orientation();
  const cv::Mat pixels = decompressor.read_pixels(reduction(size, long_side));
  return made_upright({pixels.channels() == 4 ? bgr_from_cmyk(pixels) : pixels, size}, orientation);
}

// From the file and not from memory, as only its first few kilobytes are wanted.
PhotoHeader read_jpeg_header(const std::filesystem::path& file) {
  constexpr std::string_view kXmpMarker = "http://ns.adobe.com/xap/1.0/";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
  if (!stream) return {};
  jpeg_error_mgr errors{};
  jpeg_decompress_struct state{.err = jpeg_std_error(&errors)};
  errors.error_exit = [](j_common_ptr) { throw Error("damaged"); };
  errors.emit_message = [](j_common_ptr, int) {};
  jpeg_create_decompress(&state);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&state, jpeg_destroy_decompress);
  jpeg_stdio_src(&state, stream.get());
  jpeg_save_markers(&state, JPEG_APP0 + 1, 0xffff);

  PhotoHeader header;
  try {
    jpeg_read_header(&state, TRUE);
    header.shape = {static_cast<int>(state.image_width), static_cast<int>(state.image_height)};
  } catch (const Error&) {
    header.shape = {};  // The markers before the damage still tell when the photo was taken.
  }
  for (auto* marker = state.marker_list; marker; marker = marker->next) {
    const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (block.starts_with("Exif") && header.exif.empty()) header.exif = block;
    if (block.starts_with(kXmpMarker)) header.xmp = block;
  }
  return header;
}

}  // namespace

const PhotoFormat jpeg_format{is_jpeg, decode_jpeg, read_jpeg_header};

}  // namespace egotrack
