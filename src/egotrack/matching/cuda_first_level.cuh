#pragma once

// Level 1 straight from the descriptor, on tensor cores. Level 0 exists only in registers.
//
// A block makes a tile of 16 maps, which are one seed of 64 or four of 32. Each of its four warps takes one child of
// each map. It holds those 16 patches as the left matrix of a product, and walks down a strip of 32 places, whose
// blocks are the right matrix. It pools and rectifies in registers, and the four warps join in shared memory.

#include <algorithm>

#include "egotrack/matching/cuda_batch.cuh"

namespace egotrack::first_level {

constexpr int kMapsATile = 16;
constexpr int kTileColumns = 15;  // The 32 places of a strip pool to 15: the 16th would need a 33rd.
constexpr int kTileRows = 32, kRowsATurn = 4;
constexpr int kThreads = 4 * kWarpLanes;

// sums += patches (16 x 32 bytes) * blocks (32 bytes x 8), spread over a warp as the PTX manual lays out m16n8k32.
// With g = lane / 4 and t = lane % 4, a lane has word t of each 16 bytes of patches g and g + 8 and of block g, and
// the sums of those patches with blocks 2t and 2t + 1.
__device__ inline void multiply_add(const std::uint32_t (&patches)[2][2], const std::uint32_t (&blocks)[2],
                                    int (&sums)[2][2]) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(sums[0][0]), "+r"(sums[0][1]), "+r"(sums[1][0]), "+r"(sums[1][1])
      : "r"(patches[0][0]), "r"(patches[1][0]), "r"(patches[0][1]), "r"(patches[1][1]), "r"(blocks[0]), "r"(blocks[1]));
#else
  for (int half = 0; half < 2; ++half) {
    for (int plane = 0; plane < 2; ++plane) {
      asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
          : "+r"(sums[half][0]), "+r"(sums[half][1])
          : "r"(patches[half][plane]), "r"(blocks[plane]));
    }
  }
#endif
}

// One warp's walk down level 0. A product covers one row of a patch and eight places, which are chosen so that four
// products side by side leave a lane with eight adjacent places of two patches.
class Strip {
 public:
  // Starts at `corner` of the pooled maps, which may be one place outside them.
  __device__ Strip(const Batch& batch, int first_map, int child, MapPlace corner)
      : layout_(batch.first.pyramid.picture()), size_(batch.first.pyramid.size(1)), y_(corner.y) {
    const int g = threadIdx.x % kWarpLanes / 4, t = threadIdx.x % 4, left = 2 * corner.x - 1;
    x_ = corner.x + 4 * t;
    cells_ = batch.first.cells + left + 8 * (g / 2) + g % 2 + t;
    inverse_norms_ = batch.first.inverse_norms + left + 8 * t;
    for (int half = 0; half < 2; ++half) {
      const int map = std::min(first_map + 8 * half + g, batch.seeds * batch.first.pyramid.maps(1) - 1);
      const Patch& patch = batch.first.patches[4 * map + child];
      flat_products_[half] = patch.flat_product;
      scales_[half] = patch.inverse_norm;
      for (int i = 0; i < 8; ++i) patches_[i / 2][half][i % 2] = patch.cells[i % 2][i / 2 * 4 + t];
    }
    for (int row = 0; row < 3; ++row) take_cells(2 * y_ - 1 + row);
    correlate(2 * y_ - 1, odd_row_);
  }

  // The next row, pooled and rectified: places 4t to 4t + 3 of patches g and g + 8.
  __device__ void next(float (&pooled)[2][4]) {
    float tall[2][8];
    correlate(2 * y_, tall);
    raise(tall, odd_row_);
    correlate(2 * y_ + 1, odd_row_);
    raise(tall, odd_row_);
    for (int half = 0; half < 2; ++half) {
      const float* row = tall[half];
      const float neighbour = __shfl_down_sync(kWholeWarp, row[0], 1);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const float best = fmaxf(fmaxf(row[2 * i], row[2 * i + 1]), i < 3 ? row[2 * i + 2] : neighbour);
        pooled[half][i] = rectify(best * (size_.contains({x_ + i, y_}) ? scales_[half] : 0));
      }
    }
    ++y_;
  }

 private:
  // A tile may go on below the picture, where any row will do.
  __device__ int row_start(int y) const { return layout_.place(0, std::min(y, layout_.rows + 4)); }

  __device__ void take_cells(int y) {
    const std::uint32_t* row = cells_ + row_start(y);
    for (int product = 0; product < 4; ++product) {
      for (int plane = 0; plane < 2; ++plane) {
        for (int i = 0; i < 3; ++i) blocks_[i][product][plane] = blocks_[i + 1][product][plane];
        blocks_[3][product][plane] = __ldg(row + plane * layout_.size() + 2 * product);
      }
    }
  }

  __device__ void correlate(int y, float (&fits)[2][8]) {
    take_cells(y + 3);
    const float* inverse_norms = inverse_norms_ + row_start(y);
#pragma unroll
    for (int product = 0; product < 4; ++product) {
      int sums[2][2] = {{flat_products_[0], flat_products_[0]}, {flat_products_[1], flat_products_[1]}};
#pragma unroll
      for (int row = 0; row < 4; ++row) multiply_add(patches_[row], blocks_[row][product], sums);
      for (int i = 0; i < 2; ++i) {
        const float inverse_norm = __ldg(inverse_norms + 2 * product + i);
        for (int half = 0; half < 2; ++half) fits[half][2 * product + i] = sums[half][i] * inverse_norm;
      }
    }
  }

  __device__ static void raise(float (&fits)[2][8], const float (&to)[2][8]) {
    for (int i = 0; i < 16; ++i) fits[i / 8][i % 8] = fmaxf(fits[i / 8][i % 8], to[i / 8][i % 8]);
  }

  CellLayout layout_;
  MapSize size_;
  int x_, y_;  // Of this lane's next pooled place.
  const std::uint32_t* cells_;
  const float* inverse_norms_;
  std::uint32_t patches_[4][2][2];   // By row, half and plane.
  std::uint32_t blocks_[4][4][2]{};  // By row, product and plane. Each row serves four rows of places.
  int flat_products_[2];
  float scales_[2];
  float odd_row_[2][8];
};

__global__ void __launch_bounds__(kThreads) make_maps(Batch batch) {
  __shared__ __align__(16) float pooled[4][kRowsATurn][kMapsATile][16];
  const Pyramid& pyramid = batch.first.pyramid;
  const MapSize size = pyramid.size(1);
  const int left = blockIdx.x * kTileColumns, top = blockIdx.y * kTileRows, first_map = blockIdx.z * kMapsATile;
  const int child = threadIdx.x / kWarpLanes, lane = threadIdx.x % kWarpLanes;
  Strip strip(batch, first_map, child, {left + shift_of(child).x, top + shift_of(child).y});

  // In joining, a thread has one column of two maps.
  const int column = threadIdx.x % 16, x = left + column;
  float* out[2];
  for (int half = 0; half < 2; ++half) {
    const int map = first_map + 8 * half + threadIdx.x / 16, seed = map / pyramid.maps(1);
    const bool wanted = seed < batch.seeds && column < kTileColumns && x < size.columns;
    out[half] = wanted ? batch[seed].map(1, map % pyramid.maps(1)) + x : nullptr;
  }

  for (int y = top; y < std::min(top + kTileRows, size.rows); y += kRowsATurn) {
#pragma unroll
    for (int row = 0; row < kRowsATurn; ++row) {
      float values[2][4];
      strip.next(values);
      for (int half = 0; half < 2; ++half) {
        const float* v = values[half];
        reinterpret_cast<float4*>(pooled[child][row][8 * half + lane / 4])[lane % 4] = {v[0], v[1], v[2], v[3]};
      }
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 2 * kRowsATurn; ++i) {
      const int row = i / 2, half = i % 2;
      const auto of = [&](int which) { return pooled[which][row][8 * half + threadIdx.x / 16][column]; };
      if (out[half] && y + row < size.rows) {
        out[half][(y + row) * size.columns] = join(of(0), of(1), of(2), of(3), {x, y + row}, size);
      }
    }
    __syncthreads();
  }
}

inline void launch(const Batch& batch, cudaStream_t stream) {
  const MapSize size = batch.first.pyramid.size(1);
  const dim3 tiles(groups_of(kTileColumns, size.columns), groups_of(kTileRows, size.rows),
                   groups_of(kMapsATile, batch.seeds * batch.first.pyramid.maps(1)));
  make_maps<<<tiles, kThreads, 0, stream>>>(batch);
}

}  // namespace egotrack::first_level
