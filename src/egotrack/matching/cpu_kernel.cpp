#include "egotrack/matching/cpu_kernel.h"

#include <algorithm>
#include <vector>

#include "egotrack/matching/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/matching/cpu_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace egotrack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kSpareFloats>;
using Ints = hn::Rebind<std::int32_t, Floats>;
using Words = hn::Rebind<std::uint32_t, Floats>;
using Vector = hn::Vec<Floats>;
using WordVector = hn::Vec<Words>;
constexpr Floats floats;
constexpr Ints ints;
constexpr Words words;
constexpr hn::Repartition<std::uint8_t, Ints> unsigned_bytes;
constexpr hn::Repartition<std::int8_t, Ints> signed_bytes;
constexpr int kLanes = hn::MaxLanes(floats);

// A vector of dot products, each of one plane of a patch with that of a block.
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL
// With no instruction for it, each is kept as two 16-bit halves, which a Patch promises will not overflow. They start
// at the lowest signed value, because only signed halves can be added in one step.
struct PlaneSum {
  static constexpr hn::Repartition<std::int16_t, Ints> kShorts{};
  hn::Vec<decltype(kShorts)> halves;

  HWY_INLINE void clear() { halves = hn::Set(kShorts, -0x8000); }
  HWY_INLINE void add(WordVector cells, WordVector patch) {
    halves = hn::Add(halves, hn::SatWidenMulPairwiseAdd(kShorts, hn::BitCast(unsigned_bytes, cells),
                                                        hn::BitCast(signed_bytes, patch)));
    asm volatile("" : "+v"(halves.raw));  // Or GCC makes every product first, and they do not fit in registers.
  }
  HWY_INLINE hn::Vec<Ints> total() const { return hn::WidenMulPairwiseAdd(ints, halves, hn::Set(kShorts, 1)); }
  static constexpr int kShortfall = 2 * 0x8000;
};
#else
struct PlaneSum {
  hn::Vec<Ints> sum;

  HWY_INLINE void clear() { sum = hn::Zero(ints); }
  HWY_INLINE void add(WordVector cells, WordVector patch) {
    sum = hn::SumOfMulQuadAccumulate(ints, hn::BitCast(unsigned_bytes, cells), hn::BitCast(signed_bytes, patch), sum);
  }
  HWY_INLINE hn::Vec<Ints> total() const { return sum; }
  static constexpr int kShortfall = 0;
};
#endif

// A row for each of four children, with a place before the first that stays 0.
class FourRows {
 public:
  explicit FourRows(int columns) : stride_(columns + 4 * kLanes), values_(4 * stride_) {}
  float* operator[](int child) { return values_.data() + child * stride_ + kLanes; }

 private:
  int stride_;
  std::vector<float> values_;
};

HWY_INLINE Vector load(const float* values) { return hn::LoadU(floats, values); }

HWY_INLINE Vector rectify(Vector x) {
  constexpr auto factors = rectifier();
  Vector sum = hn::Mul(hn::Set(floats, factors[0]), x);
  HWY_UNROLL(4)
  for (int i = 1; i < factors.size(); ++i) sum = hn::Mul(hn::Add(sum, hn::Set(floats, factors[i])), x);
  return sum;
}

// Nearly all the arithmetic of deep matching: four patches against a vector of blocks in each of two rows. Each word
// of a patch is loaded for two products and each vector of cells for four, with all eight sums in registers.
HWY_INLINE void correlate(const Patch* patches, const std::uint32_t* cells, CellLayout layout,
                          hn::Vec<Ints> (&products)[4][2]) {
  HWY_UNROLL(2)
  for (int plane = 0; plane < 2; ++plane) {
    PlaneSum sums[4][2];
    HWY_UNROLL(8)
    for (int i = 0; i < 8; ++i) sums[i / 2][i % 2].clear();
    const std::uint32_t* row = cells + plane * layout.size();
    HWY_UNROLL(1)
    for (int y = 0; y < 4; ++y, row += layout.stride()) {
      HWY_UNROLL(4)
      for (int x = 0; x < 4; ++x) {
        const WordVector upper = hn::LoadU(words, row + x), lower = hn::LoadU(words, row + layout.stride() + x);
        HWY_UNROLL(4)
        for (int child = 0; child < 4; ++child) {
          const WordVector patch = hn::Set(words, patches[child].cells[plane][4 * y + x]);
          sums[child][0].add(upper, patch);
          sums[child][1].add(lower, patch);
        }
      }
    }
    HWY_UNROLL(8)
    for (int i = 0; i < 8; ++i) {
      const auto earlier =
          plane == 0 ? hn::Set(ints, patches[i / 2].flat_product + 2 * PlaneSum::kShortfall) : products[i / 2][i % 2];
      products[i / 2][i % 2] = hn::Add(earlier, sums[i / 2][i % 2].total());
    }
  }
}

// Makes one map after another, row by row, from its children's rows while they are in the cache.
class MapMaker {
 public:
  MapMaker(const SeedSearch& match, const Reach& reach)
      : match_(match),
        reach_(reach),
        tall_(match.pyramid.size(0).columns),
        no_row_(tall_),
        odd_rows_(2, tall_),
        pooled_(3, FourRows(match.pyramid.size(1).columns)) {}

  void make(int level, int node) {
    const MapSize size = match_.pyramid.size(level);
    const int child_columns = match_.pyramid.size(level - 1).columns;
    const MapPlace offset = match_.pyramid.offset(level, node);
    float* map = match_.map(level, node);
    for (int y = 0; y <= size.rows; ++y) {
      reach_.find(level, offset, y, runs_);
      for (const Run run : runs_) {
        if (y < size.rows) {
          const Run below{std::max(2 * run.begin - 1, 0), std::min(2 * run.end, child_columns)};
          level == 1 ? pool_patches_down(node, y, below) : pool_maps_down(level - 1, node, y, below);
          pool_across(y, run, child_columns, size.columns);
        }
      }
      if (y == 0) continue;
      for (const Run run : runs_) join_row(y - 1, run, size, map + (y - 1) * size.columns);
    }
  }

 private:
  // The best of rows 2y - 1, 2y and 2y + 1 of level 0. The first was the last of the row before.
  HWY_NOINLINE void pool_patches_down(int parent, int y, Run run) {
    const CellLayout layout = match_.pyramid.picture();
    const Patch* patches = match_.patches + 4 * parent;
    FourRows &above = y > 0 ? odd_rows_[1 - y % 2] : no_row_, &carried = odd_rows_[y % 2];
    for (int x = run.begin; x < run.end; x += kLanes) {
      const int place = layout.place(x, 2 * y);
      hn::Vec<Ints> products[4][2];
      correlate(patches, match_.cells + place, layout, products);
      const Vector even_norms = load(match_.inverse_norms + place);
      const Vector odd_norms = load(match_.inverse_norms + place + layout.stride());
      HWY_UNROLL(4)
      for (int child = 0; child < 4; ++child) {
        const Vector even = hn::Mul(hn::ConvertTo(floats, products[child][0]), even_norms);
        const Vector odd = hn::Mul(hn::ConvertTo(floats, products[child][1]), odd_norms);
        const Vector best = hn::Max(hn::Max(even, odd), load(above[child] + x));
        hn::StoreU(odd, floats, carried[child] + x);
        hn::StoreU(hn::Mul(best, hn::Set(floats, patches[child].inverse_norm)), floats, tall_[child] + x);
      }
    }
  }

  void pool_maps_down(int level, int parent, int y, Run run) {
    const MapSize size = match_.pyramid.size(level);
    for (int child = 0; child < 4; ++child) {
      const float* row = match_.map(level, 4 * parent + child) + 2 * y * size.columns;
      const float *above = y > 0 ? row - size.columns : row, *below = 2 * y + 1 < size.rows ? row + size.columns : row;
      float* out = tall_[child];
      for (int x = run.begin; x < run.end; x += kLanes) {
        hn::StoreU(hn::Max(hn::Max(load(above + x), load(row + x)), load(below + x)), floats, out + x);
      }
    }
  }

  void pool_across(int y, Run run, int child_columns, int columns) {
    for (int child = 0; child < 4; ++child) {
      float *in = tall_[child], *out = pooled_[y % 3][child];
      in[child_columns] = 0;
      for (int x = run.begin; x < run.end; x += kLanes) {
        Vector left, middle, right, unused;
        hn::LoadInterleaved2(floats, in + 2 * x - 1, left, middle);
        hn::LoadInterleaved2(floats, in + 2 * x + 1, right, unused);
        hn::StoreU(rectify(hn::Max(hn::Max(left, middle), right)), floats, out + x);
      }
      out[columns] = 0;
    }
  }

  void join_row(int y, Run run, MapSize size, float* out) {
    FourRows &above = y > 0 ? pooled_[(y - 1) % 3] : no_row_,
             &below = y + 1 < size.rows ? pooled_[(y + 1) % 3] : no_row_;
    const float *a = above[0] - 1, *b = above[1] + 1, *c = below[2] - 1, *d = below[3] + 1;
    const float weight = axis_weight(y, size.rows);
    for (int x = run.begin; x < run.end; x += kLanes) {
      const Vector sum = hn::Add(hn::Add(load(a + x), load(b + x)), hn::Add(load(c + x), load(d + x)));
      hn::StoreU(hn::Mul(sum, hn::Set(floats, kInnerWeight * weight)), floats, out + x);
    }
    for (const int x : {0, size.columns - 1}) out[x] = join(a[x], b[x], c[x], d[x], {x, y}, size);
  }

  SeedSearch match_;
  const Reach& reach_;
  std::vector<Run> runs_;
  FourRows tall_;                   // The children, pooled down.
  FourRows no_row_;                 // Zeros, for a row outside a map.
  std::vector<FourRows> odd_rows_;  // Of level 0: the latest two.
  std::vector<FourRows> pooled_;    // The children, pooled both ways and rectified: the latest three rows.
};

void build_levels(const SeedSearch& match, const Reach& reach) {
  MapMaker maker(match, reach);
  for (int level = 1; level <= match.pyramid.top(); ++level) {
    for (int node = 0; node < match.pyramid.maps(level); ++node) maker.make(level, node);
  }
}

}  // namespace
}  // namespace egotrack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack {

HWY_EXPORT(build_levels);

void build_maps(const SeedSearch& match, const Reach& reach) { HWY_DYNAMIC_DISPATCH(build_levels)(match, reach); }

}  // namespace egotrack
#endif
