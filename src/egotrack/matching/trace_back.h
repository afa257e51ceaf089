#pragma once

// From a window of the top map to where its patches went. The CPU and the GPU share it.

#include <cstdint>

#include "egotrack/matching/pyramid.h"
#include "egotrack/matching/seed.h"

#ifdef __CUDACC__
#define EGOTRACK_HOST_DEVICE __host__ __device__
#else
#define EGOTRACK_HOST_DEVICE
#endif

namespace egotrack {

EGOTRACK_HOST_DEVICE inline int dot_four_cells(const std::uint32_t* a, const std::uint32_t* b) {
  unsigned sum = 0;
#ifdef __CUDA_ARCH__
  for (int i = 0; i < 4; ++i) sum = __dp4a(a[i], b[i], sum);
#else
  for (int i = 0; i < 16; ++i)
    sum += reinterpret_cast<const std::uint8_t*>(a)[i] * reinterpret_cast<const std::uint8_t*>(b)[i];
#endif
  return static_cast<int>(sum);
}

// A seed, a picture and their maps, in the memory of whichever processor is at work.
struct SeedSearch {
  Pyramid pyramid;
  const Patch* patches;
  const std::uint32_t* cells;
  const float* inverse_norms;
  float* maps;

  constexpr float* map(int level, int node) const { return maps + pyramid.start(level, node); }

  // Level 0 is not stored. This is a value of it, but for the patch's own norm.
  EGOTRACK_HOST_DEVICE float correlate(int patch, MapPlace at) const {
    const CellLayout layout = pyramid.picture();
    const int place = layout.place(at.x, at.y);
    int sum = patches[patch].flat_product;
    for (int plane = 0; plane < 2; ++plane) {
      for (int row = 0; row < 4; ++row) {
        sum += dot_four_cells(&patches[patch].cells[plane][4 * row],
                              cells + plane * layout.size() + place + row * layout.stride());
      }
    }
    return static_cast<float>(sum) * inverse_norms[place];
  }

  // The best of a node's 3x3 places around `centre`. The centre wins a tie, so that flat patches stay where they are.
  EGOTRACK_HOST_DEVICE MapPlace best_near(int level, int node, MapPlace centre) const {
    const MapSize size = pyramid.size(level);
    const float* stored = level > 0 ? map(level, node) : nullptr;
    MapPlace best;
    float most = -1;
    for (int i = 4; i < 4 + 9; ++i) {
      const MapPlace at{centre.x + i % 3 - 1, centre.y + i % 9 / 3 - 1};
      if (!size.contains(at)) continue;
      const float fit = stored ? stored[at.y * size.columns + at.x] : correlate(node, at);
      if (fit > most) most = fit, best = at;
    }
    return best;
  }
};

// Sums over the patches that landed inside the picture, of p: where a patch is in the seed, and q: how far it landed
// from the window's centre. They are whole numbers of cells, so the order of adding does not matter.
struct Landings {
  int count = 0;
  MapPlace p, q;
  int p_dot_p = 0, p_dot_q = 0;

  constexpr void operator+=(const Landings& other) {
    count += other.count;
    p = {p.x + other.p.x, p.y + other.p.y};
    q = {q.x + other.q.x, q.y + other.q.y};
    p_dot_p += other.p_dot_p;
    p_dot_q += other.p_dot_q;
  }
};

EGOTRACK_HOST_DEVICE inline Landings trace_back(const SeedSearch& match, MapPlace window, int patch) {
  const int top = match.pyramid.top();
  MapPlace at = window;
  for (int level = top - 1; level >= 0; --level) {
    const int node = patch >> 2 * level;
    const MapPlace pooled{at.x + shift_of(node).x, at.y + shift_of(node).y};
    if (!match.pyramid.size(level + 1).contains(pooled)) return {};
    at = match.best_near(level, node, {2 * pooled.x, 2 * pooled.y});
  }
  const MapPlace p = match.pyramid.offset(0, patch), q{at.x - (window.x << top), at.y - (window.y << top)};
  return {1, p, q, p.x * p.x + p.y * p.y, p.x * q.x + p.y * q.y};
}

// A peak, as a back end finds it.
struct Trace {
  MapPlace window;
  float fit = 0;  // The top map's value.
  Landings landings;
};

// Peaks are taken best first, the first in reading order among equals. Each rules out the windows this near to it.
constexpr int kPeakRadius = 2, kPeakSide = 2 * kPeakRadius + 1, kWindowsNearPeak = kPeakSide * kPeakSide;
constexpr float kRuledOut = -1;

constexpr void rule_out(float* fits, MapSize grid, MapPlace peak, int near) {
  const MapPlace at{peak.x + near % kPeakSide - kPeakRadius, peak.y + near / kPeakSide - kPeakRadius};
  if (grid.contains(at)) fits[at.y * grid.columns + at.x] = kRuledOut;
}

}  // namespace egotrack
