#include "egotrack/matching/descriptor.h"

#include <algorithm>
#include <array>
#include <format>
#include <numbers>
#include <stdexcept>

#include "egotrack/matching/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/matching/descriptor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace egotrack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Words = hn::Rebind<std::uint32_t, Floats>;
using Ints = hn::Rebind<std::int32_t, Floats>;
using Bytes = hn::Rebind<std::uint8_t, Floats>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr Words words;
constexpr Ints ints;

// A Gaussian of sigma 1, from its centre outwards.
constexpr std::array<float, 3> kTaps = {1000 / 2484.F, 607 / 2484.F, 135 / 2484.F};

// The latest rows of a picture that is made from top to bottom, so that each step finds its input in the cache. Rows
// above and below the picture repeat its edge.
class Rows {
 public:
  Rows(int width, int height) : width_(width), height_(height), values_(kKept * stride()) {}

  float* operator[](int y) { return values_.data() + (std::clamp(y, 0, height_ - 1) % kKept) * stride() + kMargin; }

  void repeat_edges(int y) {
    float* row = (*this)[y];
    std::fill_n(row - 2, 2, row[0]);
    std::fill_n(row + width_, 2, row[width_ - 1]);
  }

 private:
  static constexpr int kKept = 8, kMargin = 16;
  int stride() const { return static_cast<int>(hwy::RoundUpTo(width_, 16)) + 3 * kMargin; }

  int width_, height_;
  std::vector<float> values_;
};

HWY_INLINE Vector load(const float* values) { return hn::LoadU(floats, values); }
HWY_INLINE Vector times(Vector v, float factor) { return hn::Mul(v, hn::Set(floats, factor)); }
HWY_INLINE Vector plus(Vector v, float term) { return hn::Add(v, hn::Set(floats, term)); }

HWY_INLINE Vector blur(const float* a, const float* b, const float* c, const float* d, const float* e) {
  return hn::Add(hn::Add(times(load(c), kTaps[0]), times(hn::Add(load(b), load(d)), kTaps[1])),
                 times(hn::Add(load(a), load(e)), kTaps[2]));
}

// The mean of the blurs about c and d.
HWY_INLINE Vector blur_and_halve(Vector a, Vector b, Vector c, Vector d, Vector e, Vector f) {
  return hn::Add(
      hn::Add(times(hn::Add(c, d), (kTaps[0] + kTaps[1]) / 2), times(hn::Add(b, e), (kTaps[1] + kTaps[2]) / 2)),
      times(hn::Add(a, f), kTaps[2] / 2));
}

// Padé's approximation, good to 0.0014 for x >= 0.
HWY_INLINE Vector tanh(Vector x) {
  const Vector square = hn::Mul(x, x);
  const Vector above = hn::Mul(x, plus(hn::Mul(square, plus(square, 105)), 945));
  const Vector below = plus(hn::Mul(square, plus(times(square, 15), 420)), 945);
  return hn::Min(hn::Div(above, below), hn::Set(floats, 1));
}

// Makes a descriptor's cells row by row. Each step runs as many rows behind the one before as it must look ahead.
class CellMaker {
 public:
  CellMaker(PixelView picture, Descriptor& result)
      : picture_(picture),
        result_(result),
        scratch_(picture.width, 1),
        grey_(picture.width, picture.height),
        smooth_(grey_),
        rises_(kDirections, grey_),
        squashed_(kDirections, grey_),
        bgr_(3 * (picture.width + 16)) {}

  void run() {
    const auto inside = [&](int y) { return y >= 0 && y < picture_.height; };
    for (int y = 0; y < picture_.height + 8; ++y) {
      if (inside(y)) read_grey(y);
      if (inside(y - 2)) smooth(y - 2);
      for (int direction = 0; direction < kDirections; ++direction) {
        if (inside(y - 3)) measure_rise(direction, y - 3);
        if (inside(y - 5)) squash(direction, y - 5);
        if (y % 2 == 0 && y >= 8 && inside(y - 7)) write_cells(direction, (y - 8) / 2);
      }
    }
  }

 private:
  static constexpr int kDirections = 8;
  static int lanes() { return static_cast<int>(hn::Lanes(floats)); }

  void blur_scratch_into(float* HWY_RESTRICT out) {
    scratch_.repeat_edges(0);
    const float* in = scratch_[0];
    for (int x = 0, end = picture_.width; x < end; x += lanes()) {
      hn::StoreU(blur(in + x - 2, in + x - 1, in + x, in + x + 1, in + x + 2), floats, out + x);
    }
  }

  void read_grey(int y) {
    std::copy_n(picture_.bgr + y * picture_.stride, 3 * picture_.width, bgr_.data());  // Vectors overrun a row.
    const std::uint8_t* in = bgr_.data();
    float* out = scratch_[0];
    for (int x = 0, end = picture_.width; x < end; x += lanes()) {
      hn::Vec<Bytes> b, g, r;
      hn::LoadInterleaved3(Bytes(), in + 3 * x, b, g, r);
      const auto sum = hn::Add(hn::Add(hn::PromoteTo(ints, b), hn::PromoteTo(ints, g)), hn::PromoteTo(ints, r));
      hn::StoreU(times(hn::ConvertTo(floats, sum), 1 / 3.F), floats, out + x);
    }
    blur_scratch_into(grey_[y]);
  }

  void smooth(int y) {
    const float *a = grey_[y - 2], *b = grey_[y - 1], *c = grey_[y], *d = grey_[y + 1], *e = grey_[y + 2];
    float* out = smooth_[y];
    for (int x = 0, end = picture_.width; x < end; x += lanes()) {
      hn::StoreU(blur(a + x, b + x, c + x, d + x, e + x), floats, out + x);
    }
    smooth_.repeat_edges(y);
  }

  void measure_rise(int direction, int y) {
    // Opposite directions are neighbours: seldom are both strong, which lets a seed keep more bits (see Patch).
    constexpr float half = std::numbers::sqrt2_v<float> / 2, gain = 0.1F;
    constexpr std::array<float, kDirections> cosines = {1, -1, 0, 0, half, -half, -half, half};
    constexpr std::array<float, kDirections> sines = {0, 0, 1, -1, half, -half, half, -half};
    const float across = gain * cosines[direction], down = gain * sines[direction];
    const float *above = smooth_[y - 1], *row = smooth_[y], *below = smooth_[y + 1];
    float* out = scratch_[0];
    for (int x = 0, end = picture_.width; x < end; x += lanes()) {
      const Vector rise = hn::Add(times(hn::Sub(load(row + x + 1), load(row + x - 1)), across),
                                  times(hn::Sub(load(below + x), load(above + x)), down));
      hn::StoreU(hn::Max(rise, hn::Zero(floats)), floats, out + x);
    }
    blur_scratch_into(rises_[direction][y]);
  }

  void squash(int direction, int y) {
    Rows& in = rises_[direction];
    const float *a = in[y - 2], *b = in[y - 1], *c = in[y], *d = in[y + 1], *e = in[y + 2];
    float* out = squashed_[direction][y];
    for (int x = 0, end = picture_.width; x < end; x += lanes()) {
      hn::StoreU(tanh(blur(a + x, b + x, c + x, d + x, e + x)), floats, out + x);
    }
  }

  void write_cells(int direction, int cell_y) {
    Rows& in = squashed_[direction];
    const int y = 2 * cell_y;
    const float *a = in[y - 2], *b = in[y - 1], *c = in[y], *d = in[y + 1], *e = in[y + 2], *f = in[y + 3];
    float* row = scratch_[0];
    for (int x = 0, end = picture_.width; x < end; x += lanes()) {
      hn::StoreU(blur_and_halve(load(a + x), load(b + x), load(c + x), load(d + x), load(e + x), load(f + x)), floats,
                 row + x);
    }
    scratch_.repeat_edges(0);

    const CellLayout layout = result_.layout;
    std::uint32_t* out = result_.cells.data() + direction / 4 * layout.size() + layout.cell(0, cell_y);
    for (int x = 0; x < layout.columns; x += lanes()) {
      Vector v0, v1, v2, v3, v4, v5;
      hn::LoadInterleaved2(floats, row + 2 * x - 2, v0, v1);
      hn::LoadInterleaved2(floats, row + 2 * x, v2, v3);
      hn::LoadInterleaved2(floats, row + 2 * x + 2, v4, v5);
      const auto level = hn::NearestInt(times(blur_and_halve(v0, v1, v2, v3, v4, v5), Descriptor::kFlatness / 0.3F));
      // Each direction pushes the earlier ones, or what was there before them, down a byte.
      const auto earlier = hn::ShiftRight<8>(hn::LoadU(words, out + x));
      hn::StoreU(hn::Or(earlier, hn::ShiftLeft<24>(hn::BitCast(words, level))), words, out + x);
    }
  }

  PixelView picture_;
  Descriptor& result_;
  Rows scratch_, grey_, smooth_;
  std::vector<Rows> rises_, squashed_;  // For each direction.
  std::vector<std::uint8_t> bgr_;
};

void fill_margins(CellLayout layout, std::uint32_t* plane) {
  for (int y = 0; y < layout.rows; ++y) {
    std::uint32_t* row = plane + layout.cell(0, y);
    std::fill_n(row - 2, 2, row[0]);
    std::fill_n(row + layout.columns, 2, row[layout.columns - 1]);
  }
  for (const int y : {-2, -1, layout.rows, layout.rows + 1}) {
    const int nearest = std::clamp(y, 0, layout.rows - 1);
    std::copy_n(plane + layout.cell(-2, nearest), layout.stride(), plane + layout.cell(-2, y));
  }
}

void measure_blocks(Descriptor& result) {
  const CellLayout layout = result.layout;
  const hn::Repartition<std::int8_t, Ints> bytes;
  const int lanes = static_cast<int>(hn::Lanes(floats));
  Rows squares(layout.stride(), layout.rows + 4);
  std::vector<float> tall(layout.stride() + 2 * lanes);
  for (int y = 0; y < layout.rows + 4; ++y) {
    const std::uint32_t* cells = result.cells.data() + layout.place(0, y);
    const float *a = squares[y - 3], *b = squares[y - 2], *c = squares[y - 1];
    float* d = squares[y];
    for (int x = 0; x < layout.stride(); x += lanes) {
      auto sum = hn::Set(ints, Descriptor::kFlatness * Descriptor::kFlatness);
      for (const int plane : {0, layout.size()}) {
        const auto cell = hn::BitCast(bytes, hn::LoadU(words, cells + plane + x));
        sum = hn::SumOfMulQuadAccumulate(ints, cell, cell, sum);
      }
      hn::StoreU(hn::ConvertTo(floats, sum), floats, d + x);
      hn::StoreU(hn::Add(hn::Add(load(a + x), load(b + x)), hn::Add(load(c + x), load(d + x))), floats, &tall[x]);
    }
    if (y < 3) continue;
    float* out = result.inverse_norms.data() + layout.place(0, y - 3);
    for (int x = 0; x <= layout.columns; x += lanes) {
      const float* in = &tall[x];
      const Vector sum = hn::Add(hn::Add(load(in), load(in + 1)), hn::Add(load(in + 2), load(in + 3)));
      const auto places = hn::FirstN(floats, layout.columns + 1 - x);
      hn::StoreU(hn::IfThenElseZero(places, hn::Div(hn::Set(floats, 1), hn::Sqrt(sum))), floats, out + x);
    }
  }
}

void fill_descriptor(PixelView picture, Descriptor& result) {
  CellMaker(picture, result).run();
  for (const int plane : {0, result.layout.size()}) fill_margins(result.layout, result.cells.data() + plane);
  measure_blocks(result);
}

}  // namespace
}  // namespace egotrack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack {

HWY_EXPORT(fill_descriptor);

Descriptor describe(PixelView picture) {
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  if (shorter < 2 || longer > 32'768 || shorter * longer > 64'000'000) {
    throw std::invalid_argument(
        std::format("deep matching takes 2 to 32,768 pixels a side and at most 64 megapixels, got {}x{}", picture.width,
                    picture.height));
  }
  Descriptor result{
      .width = picture.width, .height = picture.height, .layout = {picture.width / 2, picture.height / 2}};
  result.cells.resize(2 * result.layout.size());
  result.inverse_norms.resize(result.layout.size());
  HWY_DYNAMIC_DISPATCH(fill_descriptor)(picture, result);
  return result;
}

}  // namespace egotrack
#endif
