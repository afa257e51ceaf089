#include "egotrack/events/events.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <random>

#include "egotrack/core/errors.h"
#include "egotrack/events/adwin.h"
#include "egotrack/events/clustering.h"
#include "egotrack/events/energy.h"
#include "egotrack/events/scene.h"
#include "egotrack/media/photo_source.h"
#include "egotrack/media/photo_stream.h"

namespace egotrack {
namespace {

using Boundaries = std::vector<int>;
using Events = std::vector<Event>;

// Frames 30 s apart. Each setting lies along an axis of its own, and the default noise is like a real day's.
struct Stream {
  Stream& stay(int setting, int count, float noise = 0.03f) {
    for (int i = 0; i < count; ++i) {
      std::vector<float> scene(100);
      for (float& value : scene) value = noise * std::normal_distribution<float>()(random);
      scene[setting] += 1;
      add({.scene = scene});
    }
    return *this;
  }

  Stream& add(const Observation& observation, int count = 1) {
    for (int i = 0; i < count; ++i) {
      recording.frames.push_back({.time_s = clock_s += 30});
      observations.push_back(observation);
    }
    return *this;
  }

  Stream& pause(double hours) {
    clock_s += 3600 * hours;
    return *this;
  }

  Scenes scenes() {
    descriptors.clear();
    for (const Observation& observation : observations) descriptors.emplace_back(observation.scene);
    return Scenes(descriptors);
  }

  Events events(const EventOptions& options = {}) const { return find_events(recording, observations, options); }

  std::mt19937 random{1};
  double clock_s = 0;
  Recording recording;
  std::vector<Observation> observations;
  std::vector<Scene> descriptors;
};

const Observation damaged{.condition = Condition::damaged};

TEST(Scenes, SeparationIsTheScatterThatASplitRemoves) {
  Stream stream;
  const Scenes scenes = stream.stay(0, 7).stay(1, 9).scenes();
  const auto scatter = [&](FrameRange range) {
    double sum = 0;
    for (int frame = range.begin; frame < range.end; ++frame)
      sum += squared_distance(scenes[frame], scenes.mean(range));
    return sum;
  };
  EXPECT_NEAR(scenes.scatter({2, 14}), scatter({2, 14}), 1e-5);
  for (int split = 3; split < 14; ++split)
    EXPECT_NEAR(scenes.separation({2, 14}, split), scatter({2, 14}) - scatter({2, split}) - scatter({split, 14}), 1e-5);
}

TEST(Clustering, JoinsOnlyNeighboursAndStopsAtTheCut) {
  Stream stream;
  const Scenes scenes = stream.stay(0, 10).stay(1, 2).stay(0, 10).scenes();
  EXPECT_EQ(cluster_boundaries(scenes, 0.45), (Boundaries{10, 12}));
  EXPECT_EQ(cluster_boundaries(scenes, 0).size(), 21);
  EXPECT_EQ(cluster_boundaries(scenes, 100), Boundaries{});
}

TEST(Adwin, FindsTheOneChangeBetweenTwoConstantStretches) {
  EXPECT_EQ(adwin_boundaries(Stream().stay(0, 100, 0).stay(1, 100, 0).scenes(), 0.1), Boundaries{100});
}

TEST(Adwin, FindsNoChangeInNoise) { EXPECT_EQ(adwin_boundaries(Stream().stay(0, 500).scenes(), 0.1), Boundaries{}); }

TEST(Energy, HasALabelForEachPairThatOccursAndPricesEveryTieThatIsCut) {
  Stream stream;
  const Scenes scenes = stream.stay(0, 12, 0).stay(1, 12, 0).scenes();
  const Energy energy = join(scenes, Boundaries{6, 12}, Boundaries{12, 20}, {.smoothness = 2});
  ASSERT_EQ(energy.misfit.size(), 4);
  EXPECT_NEAR(energy.misfit[0][3], 0, 1e-9);
  EXPECT_NEAR(energy.misfit[0][15], 2, 1e-9);
  EXPECT_NEAR(energy.price[6], 2 * (1 + 2 + 3 + 4 + 5), 1e-9);
  EXPECT_LT(energy.price[12], energy.price[6] / 10);
}

double best_run(const Energy& energy, FrameRange run) {
  double least = INFINITY;
  for (const std::vector<double>& misfit : energy.misfit)
    least = std::min(least, std::accumulate(misfit.begin() + run.begin, misfit.begin() + run.end, 0.0));
  return least + (run.begin > 0 ? energy.price[run.begin] : 0);
}

double least_by_search(const Energy& energy, int begin) {
  const int frames = energy.price.size();
  double least = begin == frames ? 0 : INFINITY;
  for (int end = begin + kNeighbours; end <= frames; ++end)
    least = std::min(least, best_run(energy, {begin, end}) + least_by_search(energy, end));
  return least;
}

TEST(Energy, MinimumEqualsThatOfExhaustiveSearch) {
  std::mt19937 random(2);
  const auto draw = [&](int count) {
    std::vector<double> values(count);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution()(random); });
    return values;
  };
  std::size_t boundaries_found = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const int frames = 5 + trial % 25;
    const Energy energy{.misfit = {draw(frames), draw(frames), draw(frames)}, .price = draw(frames)};
    const Boundaries boundaries = minimise(energy);
    double found = 0;
    for (const FrameRange run : ranges_between(boundaries, frames)) {
      EXPECT_GE(run.size(), kNeighbours);
      found += best_run(energy, run);
    }
    EXPECT_NEAR(found, least_by_search(energy, 0), 1e-9) << "trial " << trial;
    boundaries_found += boundaries.size();
  }
  EXPECT_GT(boundaries_found, 100);
}

TEST(Events, ShortAndConstantStreamsAreOneEvent) {
  EXPECT_EQ(Stream().events(), Events{});
  for (const int count : {1, 2, 9, 300}) EXPECT_EQ(Stream().stay(0, count, 0).events(), (Events{{0, count}}));
  EXPECT_EQ(Stream().stay(0, 4).stay(1, 5).events(), (Events{{0, 9}}));
}

TEST(Events, FollowTheSettingsUnlessSmoothnessForbids) {
  Stream stream;
  stream.stay(0, 20).stay(1, 6).stay(0, 40);
  EXPECT_EQ(stream.events(), (Events{{0, 20}, {20, 26}, {26, 66}}));
  EXPECT_EQ(stream.events({.smoothness = 1e6}), (Events{{0, 66}}));
}

TEST(Events, AGlanceElsewhereIsNoEvent) {
  EXPECT_EQ(Stream().stay(0, 20).stay(1, 1).stay(0, 20).events(), (Events{{0, 41}}));
}

TEST(Events, InAVideoTurnsOfTheHeadAreNoneButAnotherRoomIsToTheSecond) {
  Stream video;
  video.recording.medium = Medium::video;
  // Three frames a second, of which the first has a scene. The wearer looks one way and another for 5 s each.
  for (int second = 0; second < 300; ++second) video.stay((second < 143 ? 0 : 2) + second / 5 % 2, 1).add({}, 2);
  EXPECT_EQ(video.events(), (Events{{0, 3 * 143}, {3 * 143, 900}}));
}

TEST(Events, DamagedAndUnusableFramesMakeNone) {
  const Observation dark{.condition = Condition::unusable, .scene = std::vector<float>(100)};
  EXPECT_EQ(Stream().add(damaged, 8).stay(0, 10).add(damaged, 8).add(dark, 8).stay(0, 10).events(), (Events{{0, 44}}));
  EXPECT_EQ(Stream().stay(0, 10).add(damaged, 8).stay(1, 10).events(), (Events{{0, 18}, {18, 28}}));
  EXPECT_EQ(Stream().stay(0, 10).pause(9).add(damaged).events(), (Events{{0, 11}}));
  EXPECT_EQ(Stream().add(damaged, 12).events(), (Events{{0, 12}}));
}

TEST(Events, ANightEndsOneButABreakDoesNot) {
  EXPECT_EQ(Stream().stay(0, 10).pause(1).stay(0, 10).pause(9).stay(0, 2).events(), (Events{{0, 20}, {20, 22}}));
}

TEST(Events, WindowsNeitherAddNorLoseBoundaries) {
  Stream stream;
  Events expected;
  for (const int length : {1099, 7, 1300, 95, 5, 200}) {
    const int begin = stream.observations.size();
    stream.stay(expected.size(), length);
    expected.push_back({begin, begin + length});
  }
  EXPECT_EQ(stream.events(), expected);
}

TEST(Events, RefusesOptionsOutOfRange) {
  for (const EventOptions& options : std::vector<EventOptions>{
           {.cluster_cut = -1}, {.adwin_delta = 0}, {.adwin_share = 2}, {.smoothness = NAN}, {.max_pause_s = 0}})
    EXPECT_THROW(Stream().events(options), UsageError);
}

cv::Mat room(const cv::Scalar& wall, int seed) {
  cv::Mat picture(480, 640, CV_8UC3, wall);
  cv::RNG random(seed);
  for (int i = 0; i < 25; ++i) {
    const cv::Rect thing(random.uniform(0, 600), random.uniform(0, 440), 70, 70);
    cv::rectangle(picture, thing, wall * random.uniform(0.0, 1.4), cv::FILLED);
  }
  return picture;
}

cv::Mat with_noise(const cv::Mat& picture) {
  cv::Mat noise(picture.size(), CV_16SC3), sum;
  cv::RNG(3).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(6));
  cv::add(picture, noise, sum, cv::noArray(), CV_8U);
  return sum;
}

TEST(Scene, ChangesLessWithLightAndSizeThanWithTheSetting) {
  const cv::Mat here = room({90, 130, 170}, 1);
  const auto distance = [&](const cv::Mat& other) {
    return squared_distance(describe_scene(here), describe_scene(other));
  };
  cv::Mat larger;
  cv::resize(here, larger, {}, 2, 2);
  const double elsewhere = distance(room({170, 130, 90}, 2));
  EXPECT_LT(distance(larger), elsewhere / 100);
  EXPECT_LT(distance(here * 0.4), elsewhere / 3);
  EXPECT_LT(distance(here * 0.7 + cv::Scalar::all(70)), elsewhere / 3);
}

TEST(Scene, IsFiniteForBlankAndTinyPictures) {
  for (const cv::Mat& picture : {cv::Mat(48, 64, CV_8UC3, cv::Scalar::all(0)), cv::Mat(1, 1, CV_8UC3, {0, 0, 255})})
    EXPECT_TRUE(cv::checkRange(describe_scene(picture)));
}

TEST(Usable, DarkAndCoveredFramesAreNotButADimRoomAndTheSkyAre) {
  const auto glow = [](const cv::Vec3b& top, const cv::Vec3b& bottom) {
    cv::Mat picture;
    cv::resize(cv::Mat(std::vector{top, bottom}, true), picture, {640, 480});
    return with_noise(picture);
  };
  EXPECT_FALSE(is_usable(glow({4, 4, 4}, {4, 4, 4})));
  EXPECT_FALSE(is_usable(glow({255, 255, 255}, {255, 255, 255})));
  EXPECT_FALSE(is_usable(glow({5, 10, 60}, {20, 40, 170})));  // A finger.
  EXPECT_FALSE(is_usable(with_noise(room({90, 130, 170}, 1) * 0.03)));
  EXPECT_TRUE(is_usable(with_noise(room({90, 130, 170}, 1) * 0.15)));
  EXPECT_TRUE(is_usable(glow({200, 90, 80}, {220, 170, 160})));
}

TEST(Events, ReachTheirTargetOnARealDay) {
  const std::filesystem::path day = "../shared/data/photos/edub-seg-subject1";
  if (!exists(day)) GTEST_SKIP() << "needs the real day in ../shared";
  const Recording recording = scan_photo_stream(day);
  const PhotoSource source(recording);
  std::vector<Observation> observations;
  for (int frame = 0; frame < recording.frames.size(); ++frame) {
    const cv::Mat bgr = source.read(frame, 320).bgr;
    EXPECT_TRUE(is_usable(bgr)) << recording.frames[frame].file;
    observations.push_back({.scene = describe_scene(bgr)});
  }

  Boundaries unpaired{5, 19, 50, 184, 195, 263, 272, 279, 308, 311, 379, 399, 413, 490, 527, 555};  // EDUB-Seg's.
  const double true_count = unpaired.size();
  const Events events = find_events(recording, observations);
  for (const Event event : std::span(events).subspan(1)) {
    const auto near = std::ranges::find_if(unpaired, [&](int truth) { return std::abs(truth - event.begin) < 5; });
    if (near != unpaired.end()) unpaired.erase(near);
  }
  EXPECT_GE(2 * (true_count - unpaired.size()) / (true_count + events.size() - 1), 0.7);
}

}  // namespace
}  // namespace egotrack
