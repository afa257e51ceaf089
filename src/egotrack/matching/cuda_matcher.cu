#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <string>

#include "egotrack/core/errors.h"
#include "egotrack/matching/back_end.h"
#include "egotrack/matching/cuda_first_level.cuh"
#include "egotrack/matching/cuda_upper_levels.cuh"

namespace egotrack {
namespace {

void check(cudaError_t status, const char* what = "the GPU failed", const char* way_out = "Free the GPU") {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or a later search would report it again.
  throw Error(std::string("--device cuda: ") + what + " (" + cudaGetErrorString(status) + "). " + way_out +
              ", or use --device cpu");
}

// GPU memory that grows to the most that was asked of it, because allocating takes longer than a search.
template <class Value>
class DeviceArray {
 public:
  Value* room_for(std::size_t count) {
    if (count > capacity_) {
      values_.reset();
      capacity_ = 0;
      Value* values = nullptr;
      check(cudaMalloc(&values, count * sizeof(Value)));
      values_.reset(values);
      capacity_ = count;
    }
    return values_.get();
  }

  const Value* upload(const std::vector<Value>& values, cudaStream_t stream) {
    Value* copy = room_for(values.size());
    check(cudaMemcpyAsync(copy, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice, stream));
    return copy;
  }

 private:
  std::unique_ptr<Value, decltype(&cudaFree)> values_{nullptr, cudaFree};
  std::size_t capacity_ = 0;
};

// A stream and its memory, for one search at a time.
class Workspace {
 public:
  Workspace() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  ~Workspace() { cudaStreamDestroy(stream_); }

  std::vector<std::vector<Trace>> trace(const Descriptor& picture, const Pyramid& pyramid,
                                        std::span<const Query> queries) {
    const std::scoped_lock lock(busy_);
    const std::size_t most = std::min(seeds_a_batch(pyramid), queries.size());
    SeedSearch first{.pyramid = pyramid,
                     .cells = cells_.upload(picture.cells, stream_),
                     .inverse_norms = inverse_norms_.upload(picture.inverse_norms, stream_),
                     .maps = maps_.room_for(most * pyramid.floats())};
    std::vector<std::vector<Trace>> traces;
    while (traces.size() < queries.size()) {
      trace_batch(first, queries.subspan(traces.size(), std::min(most, queries.size() - traces.size())), traces);
    }
    return traces;
  }

 private:
  // Enough to fill the largest GPU, in memory that the smallest can spare.
  static std::size_t seeds_a_batch(const Pyramid& pyramid) {
    constexpr std::size_t bytes_of_maps = 128 << 20, most_seeds = 1024;
    return std::clamp<std::size_t>(bytes_of_maps / (pyramid.floats() * sizeof(float)), 1, most_seeds);
  }

  void trace_batch(SeedSearch first, std::span<const Query> queries, std::vector<std::vector<Trace>>& traces) {
    std::vector<Patch> patches;
    patches.reserve(queries.size() * first.pyramid.maps(0));
    std::vector<std::uint8_t> masks;
    std::vector<peaks::Request> requests;
    int trace_count = 0;
    for (const Query& query : queries) {
      requests.push_back({query.mask.empty() ? -1 : static_cast<int>(masks.size()), trace_count, query.peaks});
      patches.insert(patches.end(), query.seed->patches.begin(), query.seed->patches.end());
      masks.insert(masks.end(), query.mask.begin(), query.mask.end());
      trace_count += query.peaks;
    }
    first.patches = patches_.upload(patches, stream_);
    const peaks::Request* device_requests = requests_.upload(requests, stream_);
    const std::uint8_t* device_masks = masks.empty() ? nullptr : masks_.upload(masks, stream_);
    Trace* device_traces = traces_.room_for(trace_count);

    const Batch batch{first, static_cast<int>(queries.size())};
    first_level::launch(batch, stream_);
    for (int level = 2; level <= first.pyramid.top(); ++level) upper_level::launch(batch, level, stream_);
    peaks::find<<<batch.seeds, kWarpLanes, 0, stream_>>>(batch, device_requests, device_masks, device_traces);
    check(cudaGetLastError());

    std::vector<Trace> found(trace_count);
    check(cudaMemcpyAsync(found.data(), device_traces, found.size() * sizeof(Trace), cudaMemcpyDeviceToHost, stream_));
    check(cudaStreamSynchronize(stream_));
    for (const peaks::Request& request : requests) {
      const auto begin = found.begin() + request.first_trace;
      traces.emplace_back(begin, std::ranges::find(begin, begin + request.traces, kRuledOut, &Trace::fit));
    }
  }

  std::mutex busy_;
  cudaStream_t stream_ = nullptr;
  DeviceArray<std::uint32_t> cells_;
  DeviceArray<float> inverse_norms_, maps_;
  DeviceArray<Patch> patches_;
  DeviceArray<std::uint8_t> masks_;
  DeviceArray<peaks::Request> requests_;
  DeviceArray<Trace> traces_;
};

class CudaMatcher final : public BackEnd {
  std::vector<std::vector<Trace>> trace(const Descriptor& picture, const Pyramid& pyramid,
                                        std::span<const Query> queries) const override {
    return workspaces_[turn_++ % workspaces_.size()].trace(picture, pyramid, queries);
  }

  // With a few, one thread's copying overlaps another's kernels. Further threads wait, which bounds the memory.
  mutable std::array<Workspace, 4> workspaces_;
  mutable std::atomic<unsigned> turn_ = 0;
};

}  // namespace

std::unique_ptr<DeepMatcher> make_cuda_matcher() {
  cudaFuncAttributes kernel;  // Asking for them proves the driver, the GPU and that we have code for it.
  const std::string needs = "It needs an NVIDIA GPU of compute capability 7.5 or more and a driver for CUDA " +
                            std::to_string(CUDART_VERSION / 1000) + ". Check nvidia-smi";
  check(cudaFuncGetAttributes(&kernel, first_level::make_maps), "there is no usable GPU", needs.c_str());
  return std::make_unique<CudaMatcher>();
}

}  // namespace egotrack
