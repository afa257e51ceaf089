// Times deep matching on one core, for each instruction set that this processor has, beside cv::matchTemplate.
// Then measures how far its scores are from the plain version's.
//   deep_matching_bench PHOTO OTHER_PHOTO

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/matching/deep_matcher.h"
#include "egotrack/matching/plain_matching.h"
#include "egotrack/matching/targets.h"

#include <hwy/targets.h>

namespace egotrack {
namespace {

// The median of 31 runs, in processor time.
double milliseconds(const std::function<void()>& work) {
  std::vector<double> times;
  for (int run = 0; run < 31; ++run) {
    const std::clock_t start = std::clock();
    work();
    times.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

PixelView view(const cv::Mat& picture) { return {picture.data, picture.cols, picture.rows, picture.step}; }

// A fifth of the windows, in two blobs, as a colour gate leaves them.
std::vector<std::uint8_t> gate(WindowGrid grid) {
  cv::Mat mask = cv::Mat::zeros(grid.rows, grid.columns, CV_8U);
  cv::circle(mask, {grid.columns / 4, grid.rows / 3}, grid.rows / 6, 1, cv::FILLED);
  cv::circle(mask, {2 * grid.columns / 3, grid.rows / 2}, grid.rows / 4, 1, cv::FILLED);
  return mask.reshape(1, 1);
}

const cv::Rect square(288, 208, 64, 64);

void time_each_instruction_set(const cv::Mat& source, const cv::Mat& target) {
  const auto matcher = make_deep_matcher(Device::cpu);
  const Descriptor picture = describe(view(target)), crop = describe(view(target({272, 192, 96, 96})));
  const Seed seed = cut_seed(describe(view(source)), square.x, square.y, 64);
  const Seed small_seed = cut_seed(describe(view(source)), square.x, square.y, 32);
  const auto mask = gate(window_grid(picture.width, picture.height, 64));
  const auto search = [&](const Descriptor& where, const Query& query) {
    return milliseconds([&] { matcher->search(where, {&query, 1}); });
  };

  std::puts("Milliseconds, on 640x480 unless a size is given.\n");
  std::puts(
      "| Instructions | matchTemplate | Seed of 64 | Ratio | Gated to a fifth | Seed of 32 | In 96x96 | Descriptor |");
  std::puts("|---|---|---|---|---|---|---|---|");
  for (const std::int64_t instructions : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(instructions);
    cv::Mat scores;
    const double yardstick =
        milliseconds([&] { cv::matchTemplate(target, source(square), scores, cv::TM_CCOEFF_NORMED); });
    const double whole = search(picture, {&seed});
    std::printf("| %s | %.1f | %.2f | %.3f | %.2f | %.2f | %.3f | %.2f |\n", hwy::TargetName(instructions), yardstick,
                whole, whole / yardstick, search(picture, {&seed, mask}), search(picture, {&small_seed}),
                search(crop, {&seed}), milliseconds([&] { describe(view(target)); }));
  }
  hwy::SetSupportedTargetsForTest(0);
}

void compare_with_plain(const cv::Mat& source, const cv::Mat& target) {
  const auto plainly = [](const cv::Mat& photo) {
    return plain::describe({photo.cols, photo.rows, photo.reshape(1, 1)});
  };
  const plain::Map expected = plain::match(plainly(source), square.x / 2, square.y / 2, 32, plainly(target));
  const auto peaks = test::every_window(*make_deep_matcher(Device::cpu), describe(view(target)),
                                        cut_seed(describe(view(source)), square.x, square.y, 64));
  double sum = 0, most = 0;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    const double difference = std::abs(peaks[i].score - expected.values[i]);
    sum += difference, most = std::max(most, difference);
  }
  std::printf("\nFrom the plain version, over %zu windows: %.4f on average and %.4f at most.\n", peaks.size(),
              sum / static_cast<double>(peaks.size()), most);
}

}  // namespace
}  // namespace egotrack

int main(int count, char** arguments) {
  std::vector<cv::Mat> photos;
  for (const char* path : std::span(arguments + 1, count - 1)) {
    const cv::Mat photo = cv::imread(path);
    if (!photo.empty()) cv::resize(photo, photos.emplace_back(), {640, 480}, 0, 0, cv::INTER_AREA);
  }
  if (photos.size() != 2) {
    std::fputs("Give two readable photos: deep_matching_bench PHOTO OTHER_PHOTO\n", stderr);
    return 2;
  }
  cv::setNumThreads(1);
  egotrack::time_each_instruction_set(photos[0], photos[1]);
  egotrack::compare_with_plain(photos[0], photos[1]);
}
