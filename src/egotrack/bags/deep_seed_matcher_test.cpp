#include "egotrack/bags/deep_seed_matcher.h"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <opencv2/imgproc.hpp>

#include "egotrack/bags/ebot.h"
#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

const cv::Scalar kSkin(0.55, 0.7, 1), kLeaf(0.3, 1, 0.3), kDaylight(1, 1, 1), kDimLamp(0.15, 0.25, 0.35);

// Smooth blotches, `cells` to a side. Each number gives others.
cv::Mat blotches(int number, int cells, cv::Size size, const cv::Scalar& colour) {
  cv::Mat1b coarse(cells, cells);
  cv::RNG(1000 + 77 * number).fill(coarse, cv::RNG::UNIFORM, 40, 230);
  cv::Mat picture;
  cv::resize(coarse, picture, size, 0, 0, cv::INTER_CUBIC);
  cv::cvtColor(picture, picture, cv::COLOR_GRAY2BGR);
  cv::multiply(picture, colour, picture);
  return picture;
}

// A person is a patch of blotches that covers their face and its surround.
struct Figure {
  int person;
  Box face;
  float detected = 0.9F;  // The detector's score, or 0 if it misses them.
  cv::Scalar colour = kSkin;
};

class Album : public FrameSource {
 public:
  void add(const std::vector<Figure>& figures, const cv::Scalar& light = kDaylight) {
    cv::Mat photo = blotches(100 + photos_.size(), 24, {640, 480}, kDaylight);
    Observation& observation = observations_.emplace_back();
    for (const auto& [person, face, detected, colour] : figures) {
      const Box bust = face.grown(2);
      const cv::Rect place(bust.left, bust.top + 0.3 * face.height, bust.width, bust.height);
      blotches(person, 8, place.size(), colour).copyTo(photo(place));
      if (detected > 0) observation.faces.push_back({face, detected});
    }
    cv::multiply(photo, light, photos_.emplace_back());
  }

  void add_unreadable(Condition condition) {
    photos_.emplace_back();
    observations_.push_back({condition});
  }

  Picture read(int frame, int /*long_side*/) const override {
    ++reads;
    if (photos_[frame].empty()) throw Error("unreadable");
    return {photos_[frame], photos_[frame].size()};
  }

  EbotResult tracked(const EbotOptions& options = DeepSeedMatcher::kDefaultOptions) const {
    const Event all{0, static_cast<int>(photos_.size())};
    return track_with_ebot(observations_, {&all, 1}, DeepSeedMatcher(*this, observations_, options, Device::cpu),
                           options);
  }

  mutable std::atomic<int> reads = 0;

 private:
  std::vector<cv::Mat> photos_;
  std::vector<Observation> observations_;
};

// Moves about, and grows and shrinks.
Box place(int frame, double left) {
  const double side = 70 + frame % 3 * 10;
  return {left + frame * 29 % 60, 80.0 + frame * 71 % 200, side, side};
}

std::vector<int> frames_of(const Track& track) {
  std::vector<int> frames(track.sightings.size());
  std::ranges::transform(track.sightings, frames.begin(), &Sighting::frame);
  return frames;
}

TEST(DeepSeedMatcher, FindsMissedFacesAtOtherSizesAndInOtherLight) {
  Album album;
  for (int frame = 0; frame < 5; ++frame) album.add({{1, place(frame, 100)}});
  const std::vector<Box> missed{{400, 100, 115, 115}, {300, 330, 55, 55}, {450, 200, 80, 80}};
  album.add({{1, missed[0], 0}});
  album.add({{1, missed[1], 0}});
  album.add({{1, missed[2], 0}}, kDimLamp);
  album.add({});
  album.add({{2, missed[2], 0}});

  const std::vector<Track> tracks = album.tracked().tracks;
  ASSERT_EQ(tracks.size(), 1);
  ASSERT_EQ(frames_of(tracks[0]), (std::vector{0, 1, 2, 3, 4, 5, 6, 7}));
  for (int index = 0; index < missed.size(); ++index) {
    EXPECT_GT(iou(tracks[0].sightings[5 + index].face, missed[index]), 0.75) << index;
    EXPECT_FALSE(tracks[0].sightings[5 + index].detection);
  }
}

TEST(DeepSeedMatcher, KnowsPeopleWhoChangePlacesEvenByWeakDetections) {
  Album album;
  for (int frame = 0; frame < 8; ++frame) {
    const double left = frame % 2 ? 60 : 400;
    album.add({{1, place(frame, left), frame == 3 ? 0.35F : 0.9F}, {2, place(frame, 460 - left)}});
  }
  const std::vector<Track> tracks = album.tracked().tracks;
  ASSERT_EQ(tracks.size(), 2);
  for (int person = 0; person < 2; ++person) {
    EXPECT_EQ(tracks[person].sightings.size(), 8);
    for (const Sighting& sighting : tracks[person].sightings) EXPECT_EQ(sighting.detection, person);
  }
}

TEST(DeepSeedMatcher, GivesADetectionToOnlyOneOfTwins) {
  Album album;
  album.add({{1, place(0, 60)}, {1, place(0, 400)}});
  album.add({{1, place(1, 200)}});
  const std::vector<Tracklet> tracklets = album.tracked().trace[0].tracklets;
  EXPECT_NE(tracklets[0].at(1).detection.has_value(), tracklets[1].at(1).detection.has_value());
}

TEST(DeepSeedMatcher, PassesOverTheSamePatternInAnotherColourUnlessTheGateIsOpen) {
  Album album;
  for (int frame = 0; frame < 4; ++frame) album.add({{1, place(frame, 100)}});
  album.add({{1, place(4, 300), 0, kLeaf}});
  album.add({{1, place(5, 300), 0.4F, kLeaf}});
  EbotOptions options = DeepSeedMatcher::kDefaultOptions;
  EXPECT_EQ(frames_of(album.tracked(options).tracks.at(0)), (std::vector{0, 1, 2, 3}));
  options.colour_gate = 0;
  EXPECT_EQ(frames_of(album.tracked(options).tracks.at(0)), (std::vector{0, 1, 2, 3, 4, 5}));
}

TEST(DeepSeedMatcher, DoesNotOpenDamagedOrUnusablePhotos) {
  Album album;
  album.add({{1, place(0, 100)}});
  album.add_unreadable(Condition::damaged);
  album.add({{1, place(2, 100)}});
  album.add_unreadable(Condition::unusable);
  album.add({{1, place(4, 100)}});
  EXPECT_EQ(frames_of(album.tracked().tracks.at(0)), (std::vector{0, 2, 4}));
}

TEST(DeepSeedMatcher, ReadsALongEventAtMostTwiceWithTheSameResultOnAnyThreads) {
  constexpr int photos = 70;  // More than are searched at a time.
  Album album;
  for (int frame = 0; frame < photos; ++frame) album.add({{1, place(frame, 200), frame % 4 == 0 ? 0 : 0.9F}});
  EbotOptions options = DeepSeedMatcher::kDefaultOptions;
  options.reach = 3;
  const auto on_threads = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return album.tracked(options).tracks; });
  };

  const std::vector<Track> alone = on_threads(1);
  EXPECT_LE(album.reads, 2 * photos);
  ASSERT_EQ(alone.size(), 1);
  ASSERT_EQ(alone[0].sightings.size(), photos);
  const std::vector<Sighting> together = on_threads(tbb::task_arena::automatic).at(0).sightings;
  ASSERT_EQ(together.size(), photos);
  for (int frame = 0; frame < photos; ++frame) {
    EXPECT_GT(iou(together[frame].face, place(frame, 200)), 0.75);
    EXPECT_EQ(together[frame].face, alone[0].sightings[frame].face);
    EXPECT_EQ(together[frame].confidence, alone[0].sightings[frame].confidence);
  }
}

}  // namespace
}  // namespace egotrack
