#pragma once

// Levels 2 and above, and the peaks of the top map.

#include <algorithm>

#include "egotrack/matching/cuda_batch.cuh"

namespace egotrack::upper_level {

constexpr int kThreads = 128;

// A place that is outside repeats its neighbour, which does not change the best.
__device__ inline float pool(const float* map, MapSize size, MapPlace centre) {
  float best = 0;
  for (int i = 0; i < 9; ++i) {
    const int x = min(max(centre.x + i % 3 - 1, 0), size.columns - 1);
    const int y = min(max(centre.y + i / 3 - 1, 0), size.rows - 1);
    best = fmaxf(best, __ldg(map + y * size.columns + x));
  }
  return best;
}

// A thread for each place of each node of each seed.
__global__ void __launch_bounds__(kThreads) make_maps(Batch batch, int level) {
  const SeedSearch match = batch[blockIdx.z];
  const MapSize size = match.pyramid.size(level), below = match.pyramid.size(level - 1);
  const int node = blockIdx.y, index = blockIdx.x * kThreads + threadIdx.x;
  if (index >= size.area()) return;
  const MapPlace at{index % size.columns, index / size.columns};
  const float* children = match.map(level - 1, 4 * node);
  const auto of = [&](int child) {
    const MapPlace pooled{at.x + shift_of(child).x, at.y + shift_of(child).y};
    const float best = pool(children + child * below.area(), below, {2 * pooled.x, 2 * pooled.y});
    return size.contains(pooled) ? rectify(best) : 0;
  };
  match.map(level, node)[index] = join(of(0), of(1), of(2), of(3), at, size);
}

inline void launch(const Batch& batch, int level, cudaStream_t stream) {
  const Pyramid& pyramid = batch.first.pyramid;
  const dim3 blocks(groups_of(kThreads, pyramid.size(level).area()), pyramid.maps(level), batch.seeds);
  make_maps<<<blocks, kThreads, 0, stream>>>(batch, level);
}

}  // namespace egotrack::upper_level

namespace egotrack::peaks {

// What a query wants, with its parts as indices into the batch's arrays.
struct Request {
  int mask;  // Negative for none.
  int first_trace, traces;
};

// The value that the lane `distance` away holds.
template <class Value>
__device__ Value exchange(Value value, int distance) {
  int words[sizeof(Value) / sizeof(int)];
  memcpy(words, &value, sizeof(Value));
  for (int& word : words) word = __shfl_xor_sync(kWholeWarp, word, distance);
  memcpy(&value, words, sizeof(Value));
  return value;
}

struct Candidate {
  float fit;
  int index;
};

__device__ inline Candidate best_of(const float* fits, int count) {
  Candidate best{kRuledOut, 0};
#pragma unroll 8
  for (int i = threadIdx.x; i < count; i += kWarpLanes) {
    if (fits[i] > best.fit) best = {fits[i], i};
  }
  for (int distance = 1; distance < kWarpLanes; distance *= 2) {
    const Candidate other = exchange(best, distance);
    if (other.fit > best.fit || (other.fit == best.fit && other.index < best.index)) best = other;
  }
  return best;
}

// A warp for each seed. When the windows run out, the traces that remain have the fit `kRuledOut`.
__global__ void __launch_bounds__(kWarpLanes)
    find(Batch batch, const Request* requests, const std::uint8_t* masks, Trace* traces) {
  static_assert(kWindowsNearPeak <= kWarpLanes);
  const SeedSearch match = batch[blockIdx.x];
  const Request request = requests[blockIdx.x];
  const MapSize grid = match.pyramid.size(match.pyramid.top());
  float* fits = match.map(match.pyramid.top(), 0);
  for (int i = threadIdx.x; request.mask >= 0 && i < grid.area(); i += kWarpLanes) {
    if (!masks[request.mask + i]) fits[i] = kRuledOut;
  }
  for (int peak = 0; peak < request.traces; ++peak) {
    __syncwarp();
    const Candidate best = best_of(fits, grid.area());
    Trace trace{.window = {best.index % grid.columns, best.index / grid.columns}, .fit = best.fit};
    for (int patch = threadIdx.x; patch < match.pyramid.maps(0); patch += kWarpLanes) {
      trace.landings += trace_back(match, trace.window, patch);
    }
    for (int distance = 1; distance < kWarpLanes; distance *= 2) trace.landings += exchange(trace.landings, distance);
    if (threadIdx.x == 0) traces[request.first_trace + peak] = trace;
    __syncwarp();
    if (threadIdx.x < kWindowsNearPeak) rule_out(fits, grid, trace.window, threadIdx.x);
  }
}

}  // namespace egotrack::peaks
