#include "egotrack/crowd/carry.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <mutex>
#include <opencv2/core.hpp>
#include <set>

namespace egotrack {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr int kPhotos = 100, kSecondEvent = 60, kValues = 512;
constexpr Box kLeft{100, 100, 250, 600}, kRight{600, 100, 250, 600}, kLap{200, 500, 600, 250};

// A made day. Embedders differ in how alike they find strangers, which is the test's parameter.
class Carry : public testing::TestWithParam<double> {
 protected:
  Carry() {
    for (int frame = 0; frame < kPhotos; ++frame) day.recording.frames.push_back({.time_s = 30.0 * frame});
    day.observations.assign(kPhotos, {.width = 1000, .height = 750});
    day.events = {{0, kSecondEvent}, {kSecondEvent, kPhotos}};
  }

  void show_body(int clothes, const Box& place, FrameRange frames) {
    const double common = GetParam();
    for (int frame = frames.begin; frame < frames.end; ++frame) {
      Detection& body = bodies_[frame].emplace_back(place, 0.9F);
      const cv::Mat mixed = std::sqrt(common) * direction(1) + std::sqrt(0.8 * (1 - common)) * direction(10 + clothes) +
                            std::sqrt(0.2 * (1 - common)) * direction(++views_);
      cv::normalize(mixed, body.embedding);
    }
  }

  // Companions are numbered as their tracks are.
  void show_face(int companion, int clothes, const Box& place, FrameRange frames) {
    show_body(clothes, place, frames);
    if (companion == std::ssize(companions_)) {
      companions_.push_back({{companion}, {frames}});
      day.tracks.emplace_back();
    }
    companions_[companion].encounters[0].end = frames.end;
    for (int frame = frames.begin; frame < frames.end; ++frame)
      day.tracks[companion].sightings.push_back({frame, {place.left + 85, place.top + 30, 80, 100}, 0.9F, 0});
  }

  void carry(bool across_events = true) {
    std::mutex mutex;
    const BodyFinder finder = [&](int frame, const auto& wanted) {
      const std::scoped_lock lock(mutex);
      read.insert(frame);
      std::vector<Detection> found;
      std::ranges::copy_if(bodies_[frame], std::back_inserter(found), wanted);
      return found;
    };
    carry_by_bodies(day, companions_, finder, across_events);
  }

  std::vector<int> carried(int track) const {
    std::vector<int> frames;
    for (const Sighting& seen : day.tracks.at(track).sightings)
      if (seen.face.empty() && !seen.body.empty()) frames.push_back(seen.frame);
    return frames;
  }

  Analysis day;
  std::set<int> read;

 private:
  static cv::Mat direction(int seed) {
    cv::Mat values(kValues, 1, CV_32F);
    cv::RNG(seed * 2654435761ULL).fill(values, cv::RNG::NORMAL, 0, 1);
    return values / cv::norm(values);
  }

  std::map<int, std::vector<Detection>> bodies_;
  std::vector<Companion> companions_;
  int views_ = 100;
};

TEST_P(Carry, FollowsABodyBeforeBetweenAndAfterTheFacesAndSoonGivesUp) {
  show_body(0, kLeft, {18, 20});
  show_face(0, 0, kLeft, {20, 24});
  show_body(0, kRight, {24, 27});
  show_face(0, 0, kLeft, {27, 31});
  show_body(0, kLeft, {35, 37});
  carry();
  EXPECT_THAT(carried(0), ElementsAre(18, 19, 24, 25, 26, 35, 36));
  EXPECT_TRUE(std::ranges::is_sorted(day.tracks[0].sightings, {}, &Sighting::frame));
  EXPECT_EQ(*read.begin(), 18 - 7);
  EXPECT_EQ(*read.rbegin(), 36 + 7);
}

TEST_P(Carry, TakesNoStrangerNorTheWearerNorSomeoneFarOff) {
  show_face(0, 0, kLeft, {20, 30});
  show_body(1, kLeft, {30, 40});
  show_body(0, kLap, {10, 20});
  show_body(0, kRight.grown(0.4), {10, 20});
  carry();
  EXPECT_THAT(carried(0), IsEmpty());
}

TEST_P(Carry, TellsTwoCompanionsApartWhenTheyChangePlaces) {
  show_face(0, 0, kLeft, {20, 30});
  show_face(1, 1, kRight, {20, 30});
  show_body(0, kRight, {30, 32});
  show_body(1, kLeft, {30, 33});
  carry();
  EXPECT_THAT(carried(0), ElementsAre(30, 31));
  EXPECT_THAT(carried(1), ElementsAre(30, 31, 32));
  EXPECT_EQ(day.tracks[0].sightings.back().body, kRight);
}

TEST_P(Carry, LeavesABodyThatMayBeEitherOfTwoOrHasAnothersFace) {
  show_face(0, 0, kLeft, {20, 26});
  show_face(1, 0, kLeft, {27, 33});
  show_body(0, kLeft, {26, 27});
  carry();
  EXPECT_THAT(carried(0), IsEmpty());
  EXPECT_THAT(carried(1), IsEmpty());
}

TEST_P(Carry, ReadsNoWithdrawnOrUnusablePhotoAndNothingPastAPause) {
  show_face(0, 0, kLeft, {20, 30});
  show_body(0, kLeft, {30, 40});
  day.observations[30].condition = Condition::excluded;
  day.observations[31].condition = Condition::unusable;
  for (int frame = 34; frame < kPhotos; ++frame) day.recording.frames[frame].time_s += 3600;
  carry();
  EXPECT_THAT(carried(0), ElementsAre(32, 33));
  EXPECT_FALSE(read.contains(30) || read.contains(31) || read.contains(34));
}

TEST_P(Carry, EntersTheNextEventAsATrackOfTheSameIdentity) {
  show_face(0, 0, kLeft, {50, 59});
  show_body(0, kLeft, {59, 62});
  carry();
  EXPECT_THAT(carried(0), ElementsAre(59));
  EXPECT_THAT(carried(1), ElementsAre(60, 61));
  EXPECT_EQ(day.tracks[1].event, 1);
  EXPECT_TRUE(day.tracks[0].identity && day.tracks[0].identity == day.tracks[1].identity);
}

TEST_P(Carry, StaysWithinAnEventWhenAsked) {
  show_face(0, 0, kLeft, {50, 59});
  show_body(0, kLeft, {59, 62});
  carry(false);
  EXPECT_EQ(day.tracks.size(), 1);
  EXPECT_EQ(*read.rbegin(), 59);
}

TEST_P(Carry, ReadsNothingWhereTheFaceIsNeverLongAway) {
  day.observations.resize(kSecondEvent);
  show_face(0, 0, kLeft, {7, 30});
  show_face(0, 0, kLeft, {37, 58});
  carry();
  EXPECT_THAT(read, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(StrangersCosine, Carry, testing::Values(0.5, 0.65, 0.8));

}  // namespace
}  // namespace egotrack
