#include "egotrack/people/things.h"

#include <gtest/gtest.h>

#include <functional>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/bags/attire.h"
#include "egotrack/bags/made_faces.h"
#include "egotrack/models/alignment.h"
#include "egotrack/people/linking.h"

namespace egotrack {
namespace {

constexpr Box kOnWall{280, 280, 40, 56};
constexpr float kSameExpression = 0.25F, kNewExpression = 0.7F;  // As noise in an embedding.

cv::Mat patterned_wall(int seed) {
  cv::Mat wall(30, 30, CV_8UC3);
  cv::RNG(seed).fill(wall, cv::RNG::UNIFORM, 30, 220);
  cv::resize(wall, wall, {600, 600}, 0, 0, cv::INTER_CUBIC);
  return wall;
}

class Things : public testing::Test {
 protected:
  // A face at this place before the wall, in a photo with a roll, a zoom and an exposure of its own.
  Detection photograph(const Box& place, float expression = kSameExpression) {
    const double zoom = random.uniform(0.8, 1.2);
    const cv::Matx23d camera = cv::getRotationMatrix2D_({300, 300}, random.uniform(-25, 25), zoom);
    cv::Mat photo;
    cv::warpAffine(wall * random.uniform(0.5, 1.1), photo, camera, wall.size());
    Landmarks landmarks = landmarks_of({.box = place});
    for (Point& point : landmarks) point = transformed(camera, point);
    const Box box = Box::around(transformed(camera, place.centre()), place.width, place.height).grown(zoom);
    return {.box = box,
            .score = 0.92F,
            .embedding = faces.of(0, expression),
            .quality = 1,
            .attire = measure_attire({photo, photo.size()}, box, landmarks)};
  }

  Detection poster() { return photograph(kOnWall); }
  Detection swaying() { return photograph({random.uniform(250.0, 310.0), random.uniform(250.0, 310.0), 40, 56}); }

  void add_track(int photos, const std::function<Detection(int)>& face, double interval_s = 30) {
    person.tracks.push_back({0, static_cast<int>(day.tracks.size())});
    Track& track = day.tracks.emplace_back();
    for (int photo = 0; photo < photos; ++photo) {
      const int frame = day.observations.size();
      day.recording.frames.push_back({.time_s = frame * interval_s});
      day.observations.push_back({.faces = {face(photo)}});
      track.sightings.push_back({.frame = frame, .detection = 0});
    }
  }

  bool judged_a_thing(ModelSet::Kind models = ModelSet::Kind::standard) const {
    return is_thing(person, {&day, 1}, models);
  }

  cv::RNG random{1};
  MadeFaces faces;
  cv::Mat wall = patterned_wall(1);
  Analysis day;
  Person person;
};

Detection scoring(float score) { return {.score = score}; }

TEST_F(Things, AWheelScoresALittleInPhotoAfterPhotoAndNeverWell) {
  const auto poorly = [](int photo) { return scoring(photo == 3 ? 0.83F : 0.55F); };
  add_track(6, poorly);
  EXPECT_FALSE(judged_a_thing());
  add_track(10, poorly);
  EXPECT_TRUE(judged_a_thing());
  add_track(1, [](int) { return scoring(0.9F); });
  EXPECT_FALSE(judged_a_thing());
}

TEST_F(Things, SomeoneInSunglassesIsAPerson) {
  add_track(16, [](int photo) { return scoring(photo % 2 ? 0.83F : 0.57F); });
  EXPECT_FALSE(judged_a_thing());
}

TEST_F(Things, APosterIsFlaggedByLinkingThoughSomeOfItsPhotosAreBlurred) {
  add_track(12, [&](int photo) {
    if (photo % 2) return poster();
    Detection blurred = photograph(kOnWall, kNewExpression);
    blurred.quality = 0.5F;
    return blurred;
  });
  EXPECT_TRUE(link_tracks({&day, 1}, ModelSet::Kind::standard).persons.at(0).thing);
  EXPECT_FALSE(keep_tracks_apart({&day, 1}).persons.at(0).thing);
}

TEST_F(Things, AFaceThatChangesInOnePlaceIsAPerson) {
  add_track(12, [&](int) { return photograph(kOnWall, kNewExpression); });
  EXPECT_FALSE(judged_a_thing());
}

TEST_F(Things, AnUnchangingFaceThatMovesAgainstItsBackgroundIsAPerson) {
  add_track(12, [&](int) { return swaying(); });
  EXPECT_FALSE(judged_a_thing());
}

TEST_F(Things, ANearlyUnchangedFaceIsAPosterOnlyIfTheCameraMoved) {
  add_track(12, [&](int) { return photograph(kOnWall, 0.5F); });
  EXPECT_FALSE(judged_a_thing());
  for (int frame = 0; frame < 12; ++frame) day.observations[frame].faces[0].box.left += 60 * frame;
  EXPECT_TRUE(judged_a_thing());
}

TEST_F(Things, TheBundledModelsAllowLessChange) {
  add_track(12, [&](int photo) {
    const auto [across, down] = std::pair(photo % 2, photo / 2 % 2);
    return photograph({kOnWall.left + 4 * across, kOnWall.top + 4 * down, kOnWall.width, kOnWall.height}, 0.35F);
  });
  EXPECT_TRUE(judged_a_thing());
  EXPECT_FALSE(judged_a_thing(ModelSet::Kind::bundled));
}

TEST_F(Things, APlainWallIsNoEvidenceOfStillness) {
  wall = cv::Scalar::all(200);
  add_track(12, [&](int) { return swaying(); });
  EXPECT_FALSE(judged_a_thing());
}

TEST_F(Things, SomeoneWhoHoldsStillForHalfAMinuteIsAPerson) {
  add_track(30, [&](int) { return poster(); }, 1);
  EXPECT_FALSE(judged_a_thing());
}

TEST_F(Things, APosterSeenAgainStaysAThingUntilItsSubjectWalksIn) {
  add_track(8, [&](int) { return poster(); });
  add_track(3, [&](int) { return poster(); });
  EXPECT_TRUE(judged_a_thing());
  wall = patterned_wall(2);
  add_track(3, [&](int) { return swaying(); });
  EXPECT_FALSE(judged_a_thing());
}

}  // namespace
}  // namespace egotrack
