#include "egotrack/matching/deep_matcher.h"

#include <gtest/gtest.h>

#include <future>
#include <stdexcept>

#include "egotrack/matching/plain_matching.h"
#include "egotrack/matching/targets.h"
#include "egotrack/matching/test_pictures.h"

#include <hwy/targets.h>

namespace egotrack {
namespace {

using test::flat;
using test::harsh;
using test::Picture;
using test::Scenery;

const auto cpu = make_deep_matcher(Device::cpu);
const Scenery scenery(1), elsewhere(2);

std::vector<Peak> search(const Descriptor& picture, const Query& query) { return cpu->search(picture, {&query, 1})[0]; }
Peak best(const Picture& picture, const Seed& seed) { return search(describe(picture.view()), {&seed}).at(0); }
Seed seed_from(const Picture& picture, int left, int top, int side) {
  return cut_seed(describe(picture.view()), left, top, side);
}
Picture shifted(int right, int down) {
  return Picture::drawn(208, 176, [&](int x, int y) { return scenery(x - right, y - down); });
}

void expect_plain_scores_on_every_instruction_set(const Picture& source, int left, int top, const Picture& target) {
  for (const int side : {64, 32}) {
    const plain::Map expected =
        plain::match(plain::describe(source), left / 2, top / 2, side / 2, plain::describe(target));
    std::vector<Peak> first;
    for (const std::int64_t instructions : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(testing::Message() << hwy::TargetName(instructions) << ", seed of " << side << " in " << target.width
                                      << "x" << target.height);
      hwy::SetSupportedTargetsForTest(instructions);
      const auto peaks = test::every_window(*cpu, describe(target.view()), seed_from(source, left, top, side));
      hwy::SetSupportedTargetsForTest(0);
      ASSERT_EQ(peaks.size(), expected.values.size());
      for (std::size_t i = 0; i < peaks.size(); ++i) {
        ASSERT_NEAR(peaks[i].score, expected.values[i], 0.01) << "window " << i;
        ASSERT_TRUE(peaks[i].score >= 0 && peaks[i].score <= 1);
      }
      if (first.empty()) first = peaks;
      EXPECT_TRUE(peaks == first);
    }
  }
}

TEST(DeepMatching, AgreesWithThePlainVersion) {
  const Picture source = scenery.picture(120, 100);
  expect_plain_scores_on_every_instruction_set(source, 30, 20, scenery.picture(151, 110));
  expect_plain_scores_on_every_instruction_set(source, -10, 60, elsewhere.picture(96, 96));
}

TEST(DeepMatching, AgreesWithThePlainVersionOnTinyAndOddPictures) {
  const Picture source = scenery.picture(64, 64);
  for (const auto [width, height] : {std::pair{2, 2}, {3, 70}, {67, 3}, {15, 17}, {33, 31}, {46, 50}}) {
    expect_plain_scores_on_every_instruction_set(source, 0, 0, scenery.picture(width, height));
  }
}

TEST(DeepMatching, SixteenBitSumsDoNotOverflow) {
  expect_plain_scores_on_every_instruction_set(harsh(64, 64), 0, 0, harsh(80, 72));
}

TEST(DeepMatching, APictureMatchesItselfAtItsCentre) {
  for (const int side : {64, 32}) {
    const Picture picture = scenery.picture(side, side);
    const Peak peak = best(picture, seed_from(picture, 0, 0, side));
    EXPECT_NEAR(peak.score, 1, 1e-3);
    EXPECT_EQ(peak.centre, (Point{side / 2.0, side / 2.0}));
    EXPECT_EQ(peak.size, 1);
  }
}

TEST(DeepMatching, AShiftOfOneStepMovesTheScoresByOneWindow) {
  const Seed seed = seed_from(elsewhere.picture(64, 64), 0, 0, 64);
  const auto before = test::every_window(*cpu, describe(shifted(0, 0).view()), seed);
  const auto after = test::every_window(*cpu, describe(shifted(16, 16).view()), seed);
  const int columns = window_grid(208, 176, 64).columns;
  for (int y = 4; y <= 6; ++y) {
    for (int x = 4; x <= 8; ++x) EXPECT_EQ(before[y * columns + x].score, after[(y + 1) * columns + x + 1].score);
  }
}

TEST(DeepMatching, FollowsAnyShift) {
  const Seed seed = seed_from(shifted(0, 0), 64, 48, 64);
  const float perfect = best(shifted(0, 0), seed).score;
  for (int shift = -17; shift <= 17; ++shift) {
    const Peak peak = best(shifted(shift, -shift), seed);
    EXPECT_NEAR(peak.centre.x, 96 + shift, shift % 2 == 0 ? 0 : 1);
    EXPECT_NEAR(peak.centre.y, 80 - shift, shift % 2 == 0 ? 0 : 1);
    EXPECT_NEAR(peak.score, perfect, shift % 2 == 0 ? 0 : 0.2);
  }
}

TEST(DeepMatching, MeasuresAChangeOfSize) {
  const Seed seed = seed_from(shifted(0, 0), 64, 48, 64);
  for (const double size : {0.85, 1.0, 1.2}) {
    const auto zoomed = [&](int x, int y) { return scenery(96 + (x - 100) / size, 80 + (y - 90) / size); };
    const Peak peak = best(Picture::drawn(208, 176, zoomed), seed);
    EXPECT_NEAR(peak.size, size, 0.03);
    EXPECT_NEAR(peak.centre.x, 100, 1);
    EXPECT_NEAR(peak.centre.y, 90, 1);
  }
}

TEST(DeepMatching, FindsTheCentreOfASeedThatIsPartlyOutOfThePicture) {
  const Peak peak = best(shifted(-80, 0), seed_from(shifted(0, 0), 64, 48, 64));
  EXPECT_NEAR(peak.centre.x, 16, 2);
  EXPECT_NEAR(peak.centre.y, 80, 1);
}

TEST(DeepMatching, IgnoresBrightness) {
  const Seed seed = seed_from(elsewhere.picture(64, 64), 0, 0, 64);
  const Peak peak = best(shifted(0, 0), seed);
  const Peak brighter = best(Picture::drawn(208, 176, [](int x, int y) { return scenery(x, y) + 40; }), seed);
  EXPECT_NEAR(brighter.score, peak.score, 1e-4);
  EXPECT_EQ(brighter.centre, peak.centre);
}

TEST(DeepMatching, FlatMatchesOnlyFlat) {
  EXPECT_LT(best(flat(128, 128), seed_from(scenery.picture(64, 64), 0, 0, 64)).score, 0.05);
  const Peak peak = best(flat(128, 128), seed_from(flat(64, 64), 0, 0, 64));
  EXPECT_NEAR(peak.score, 1, 1e-3);
}

TEST(DeepMatching, QuartersMayDriftButNotSwap) {
  const Seed seed = seed_from(shifted(0, 0), 64, 48, 64);
  const auto apart = [](int x, int y) { return scenery(x < 96 ? x + 2 : x - 2, y < 80 ? y + 2 : y - 2); };
  const auto swapped = [](int x, int y) { return scenery(64 + (x + 32) % 64, 48 + (y + 32) % 64); };
  EXPECT_GT(best(Picture::drawn(208, 176, apart), seed).score, 0.95);
  const Peak central = test::every_window(*cpu, describe(Picture::drawn(64, 64, swapped).view()), seed).at(2 * 5 + 2);
  EXPECT_LT(central.score, 0.7);
}

TEST(DeepMatching, PeaksAreTheBestAllowedWindowsThatKeepTheirDistance) {
  std::mt19937 random(3);
  const Descriptor picture = describe(scenery.picture(230, 141).view());
  for (const int side : {64, 32}) {
    const Seed seed = seed_from(elsewhere.picture(64, 64), 0, 0, side);
    const WindowGrid grid = window_grid(picture.width, picture.height, side);
    const auto windows = test::every_window(*cpu, picture, seed);
    for (const unsigned rarity : {1, 2, 5, 10, 20, 40, 80}) {
      auto mask = test::random_mask(grid, rarity, random);
      for (const Peak& peak : search(picture, {&seed, mask, 1'000'000})) {
        int found = -1;
        for (int i = 0; i < windows.size(); ++i) {
          if (!mask[i]) continue;
          ASSERT_LE(windows[i].score, peak.score + 1e-6);
          if (found < 0 && windows[i] == peak) found = i;
        }
        ASSERT_GE(found, 0);
        for (int i = 0; i < windows.size(); ++i) {
          const int across = i % grid.columns - found % grid.columns, down = i / grid.columns - found / grid.columns;
          if (std::max(std::abs(across), std::abs(down)) * grid.step <= side / 2) mask[i] = 0;
        }
      }
      EXPECT_EQ(std::ranges::count(mask, 1), 0);
      EXPECT_TRUE(search(picture, {&seed, mask}).empty());
    }
  }
}

TEST(DeepMatching, BatchesAndThreadsChangeNothing) {
  std::mt19937 random(4);
  const Descriptor picture = describe(scenery.picture(170, 130).view());
  std::vector<Seed> seeds(12);
  std::vector<std::vector<std::uint8_t>> masks(seeds.size());
  std::vector<Query> queries;
  std::vector<std::vector<Peak>> alone;
  for (int i = 0; i < seeds.size(); ++i) {
    seeds[i] = cut_seed(picture, 9 * i, 5 * i, i % 3 == 0 ? 32 : 64);
    if (i % 2 == 0) masks[i] = test::random_mask(window_grid(170, 130, seeds[i].side), 15, random);
    queries.push_back({&seeds[i], masks[i], 1 + i % 4});
    alone.push_back(search(picture, queries.back()));
  }
  std::vector<std::future<std::vector<std::vector<Peak>>>> threads(4);
  for (auto& thread : threads) thread = std::async(std::launch::async, [&] { return cpu->search(picture, queries); });
  for (auto& thread : threads) EXPECT_TRUE(thread.get() == alone);
}

TEST(DeepMatching, ReadsACropInPlace) {
  const Picture whole = shifted(0, 0);
  const Descriptor crop = describe({whole.bgr.data(), 75, 60, whole.view().stride});
  EXPECT_EQ(crop.inverse_norms, describe(scenery.picture(75, 60).view()).inverse_norms);
}

TEST(DeepMatching, RefusesMisuse) {
  const Descriptor picture = describe(flat(64, 64).view());
  const Seed seed = cut_seed(picture, 0, 0, 64);
  const std::vector<std::uint8_t> short_mask(24);
  EXPECT_THROW(describe(flat(1, 64).view()), std::invalid_argument);
  EXPECT_THROW(describe({nullptr, 9000, 9000, 27000}), std::invalid_argument);
  EXPECT_THROW(cut_seed(picture, 0, 0, 48), std::invalid_argument);
  EXPECT_THROW(search(picture, {}), std::invalid_argument);
  EXPECT_THROW(search({}, {&seed}), std::invalid_argument);
  EXPECT_THROW(search(picture, {&seed, short_mask}), std::invalid_argument);
  EXPECT_THROW(search(picture, {&seed, {}, 0}), std::invalid_argument);
}

}  // namespace
}  // namespace egotrack
