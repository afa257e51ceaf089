// The GPU's test and benchmark, in one program that needs no data and no framework.
//   cuda_matching_bench test   compares the GPU's peaks with the CPU's
//   cuda_matching_bench        does that, then times both
// Without a usable GPU it says so and exits with 77, which ctest takes as skipped.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <functional>
#include <future>
#include <string_view>

#include "egotrack/core/errors.h"
#include "egotrack/matching/test_pictures.h"

namespace egotrack {
namespace {

using test::Scenery;
using Answers = std::vector<std::vector<Peak>>;

std::vector<Seed> cut_seeds(int count, const std::function<int(int)>& side) {
  std::mt19937 random(count);
  const Descriptor source = describe(Scenery(1).picture(640, 480).view());
  std::vector<Seed> seeds;
  seeds.reserve(count);
  for (int i = 0; i < count; ++i) {
    const int left = static_cast<int>(random() % 600), top = static_cast<int>(random() % 440);
    seeds.push_back(cut_seed(source, left, top, side(i)));
  }
  return seeds;
}

void in_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::future<void>> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::async(std::launch::async, work, i);
  for (auto& thread : threads) thread.get();
}

class Comparison {
 public:
  Comparison(const DeepMatcher& cpu, const DeepMatcher& gpu) : cpu_(cpu), gpu_(gpu) {}

  // Both sides of seed, with no mask, sparse ones and an empty one, asking for one peak, a few or all.
  void mixed_batch(const test::Picture& target, int count) {
    std::mt19937 random(count);
    const auto seeds = cut_seeds(count, [](int i) { return i % 3 == 1 ? 32 : 64; });
    std::vector<std::vector<std::uint8_t>> masks(count);
    std::vector<Query> queries;
    for (int i = 0; i < count; ++i) {
      const WindowGrid grid = window_grid(target.width, target.height, seeds[i].side);
      if (i % 2 == 1) masks[i] = test::random_mask(grid, i == 5 ? -1U : 1 + i % 20, random);
      queries.push_back({&seeds[i], masks[i], i == 3 || i == 4 ? 300 : 1 + i % 4});
    }
    const Descriptor picture = describe(target.view());
    compare(target, cpu_.search(picture, queries), gpu_.search(picture, queries));
  }

  void every_window(const test::Picture& target) {
    const Descriptor picture = describe(target.view());
    for (const Seed& seed : cut_seeds(2, [](int i) { return 32 << i; })) {
      compare(target, {test::every_window(cpu_, picture, seed)}, {test::every_window(gpu_, picture, seed)});
    }
  }

  bool report() const {
    std::printf("%d peaks compared: %d queries differ from the CPU in a score, centre or size.\n", peaks_.load(),
                differing_.load());
    return peaks_ > 0 && differing_ == 0;
  }

 private:
  void compare(const test::Picture& target, const Answers& expected, const Answers& found) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      peaks_ += static_cast<int>(expected[i].size());
      if (expected[i] == found.at(i) || ++differing_ > 10) continue;
      const auto [cpu, gpu] = std::ranges::mismatch(expected[i], found[i]);
      std::printf("%dx%d, query %zu, peak %td: the CPU scores %.7f and the GPU %.7f\n", target.width, target.height, i,
                  cpu - expected[i].begin(), cpu == expected[i].end() ? -1 : cpu->score,
                  gpu == found[i].end() ? -1 : gpu->score);
    }
  }

  const DeepMatcher &cpu_, &gpu_;
  std::atomic<int> peaks_ = 0, differing_ = 0;
};

bool agree(const DeepMatcher& cpu, const DeepMatcher& gpu) {
  Comparison comparison(cpu, gpu);
  // Tiny, odd, and on each side of a tile's edge.
  for (const auto [width, height] :
       {std::pair{2, 2}, {3, 70}, {67, 3}, {15, 17}, {59, 127}, {60, 128}, {62, 130}, {96, 96}, {203, 141}}) {
    const test::Picture target = Scenery(1).picture(width, height);
    comparison.mixed_batch(target, 7);
    comparison.every_window(target);
  }
  // Everything ties on a flat picture, and sums are greatest on a harsh one.
  comparison.mixed_batch(test::flat(150, 100), 7);
  comparison.mixed_batch(test::harsh(150, 100), 7);
  // More seeds than fit in one batch, by their number and by their maps; then maps that alone are more than a batch.
  comparison.mixed_batch(Scenery(2).picture(40, 30), 3200);
  comparison.mixed_batch(Scenery(1).picture(640, 480), 160);
  comparison.mixed_batch(Scenery(1).picture(6401, 5003), 3);
  in_threads(8, [&](int thread) {
    for (int turn = 0; turn < 3; ++turn) {
      comparison.mixed_batch(Scenery(thread).picture(100 + 31 * thread, 90 + 45 * turn), 6 + thread);
    }
  });
  return comparison.report();
}

// The median of five rounds, in wall time. In a round, each thread searches the pictures in turn with all the seeds.
double microseconds_a_seed(const DeepMatcher& matcher, std::span<const Descriptor> pictures, int searches,
                           std::span<const Seed> seeds, int threads) {
  std::vector<Query> queries;
  for (const Seed& seed : seeds) queries.push_back({&seed});
  std::array<double, 5> times;
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    in_threads(threads, [&](int /*thread*/) {
      for (int i = 0; i < searches; ++i) matcher.search(pictures[i % pictures.size()], queries);
    });
    time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[2] / threads / searches / static_cast<double>(seeds.size());
}

void time_both(const DeepMatcher& cpu, const DeepMatcher& gpu) {
  std::puts("\nMicroseconds a seed, with every copy to and from the GPU.\n");
  std::puts("| Picture | Seeds | Side | One CPU core | GPU | Ratio | GPU, called by 4 threads |");
  std::puts("|---|---|---|---|---|---|---|");
  struct Case {
    int width, height, seeds, side;
  };
  for (const Case& c :
       {Case{640, 480, 256, 64}, {640, 480, 256, 32}, {640, 480, 16, 64}, {640, 480, 1, 64}, {96, 96, 32, 64}}) {
    std::array<Descriptor, 8> pictures;
    for (int i = 0; i < pictures.size(); ++i) pictures[i] = describe(Scenery(i).picture(c.width, c.height).view());
    const auto seeds = cut_seeds(c.seeds, [&](int /*seed*/) { return c.side; });
    const double core = microseconds_a_seed(cpu, pictures, 256 / c.seeds, seeds, 1);
    const double alone = microseconds_a_seed(gpu, pictures, 64, seeds, 1);
    std::printf("| %dx%d | %d | %d | %.0f | %.2f | %.0f | %.2f |\n", c.width, c.height, c.seeds, c.side, core, alone,
                core / alone, microseconds_a_seed(gpu, pictures, 64, seeds, 4));
  }
}

}  // namespace
}  // namespace egotrack

int main(int count, char** arguments) try {
  using namespace egotrack;
  std::unique_ptr<DeepMatcher> gpu;
  try {
    gpu = make_deep_matcher(Device::cuda);
  } catch (const Error& error) {
    std::printf("Skipped. %s\n", error.what());
    return 77;
  }
  const auto cpu = make_deep_matcher(Device::cpu);
  if (!agree(*cpu, *gpu)) return 1;
  if (count < 2 || std::string_view(arguments[1]) != "test") time_both(*cpu, *gpu);
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
