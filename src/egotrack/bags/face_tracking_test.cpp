#include "egotrack/bags/face_tracking.h"

#include <gtest/gtest.h>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "egotrack/bags/attire.h"
#include "egotrack/bags/evidence.h"
#include "egotrack/bags/made_faces.h"

namespace egotrack {
namespace {

using Lines = std::vector<std::string>;

Box seat(int place) { return {100.0 + 300 * place, 200, 100, 125}; }

// A line for each seat and a letter for each photo. A digit is that person, clearly seen. w is a weak detection, m a
// face that only a second look finds, and a dot nobody. It stands in for the photos and for the detector.
class Table : public FrameSource, public FaceDetector {
 public:
  explicit Table(Lines lines)
      : lines_(std::move(lines)), observations_(lines_[0].size(), {.width = 1000, .height = 750}) {
    MadeFaces faces;
    for (int frame = 0; frame < observations_.size(); ++frame) {
      for (int place = 0; place < lines_.size(); ++place) {
        const char letter = lines_[place][frame];
        if (letter == 'w') observations_[frame].faces.push_back({seat(place), 0.45F});
        if (std::isdigit(letter))
          observations_[frame].faces.push_back({seat(place), 0.9F, {}, faces.of(letter - '0'), 0.8F});
      }
    }
  }

  // The frame's number rides in the picture's full height, which no resizing changes.
  Picture read(int frame, int /*long_side*/) const override {
    return {cv::Mat(75, 100, CV_8UC3, cv::Scalar::all(90)), {1000, 750 + frame}};
  }

  std::vector<Detection> detect(const Picture& picture) const override {
    std::vector<Detection> found;
    for (int place = 0; place < lines_.size(); ++place) {
      if (lines_[place][picture.full_size.height - 750] == 'm') found.push_back({seat(place), 0.5F});
    }
    return found;
  }
  int long_side() const override { return 100; }
  Device device() const override { return Device::cpu; }

  // A line for each track, with the seat of each sighting, or f where it was filled in.
  std::multiset<std::string> track(const Means& means = {}) const {
    const Event event{0, static_cast<int>(observations_.size())};
    std::multiset<std::string> lines;
    for (const Track& track : track_faces(observations_, {&event, 1}, *this, *this, face_options(), means).tracks) {
      std::string line(event.size(), '.');
      for (const Sighting& seen : track.sightings)
        line[seen.frame] = seen.detection ? 'a' + int(seen.face.left / 300) : 'f';
      lines.insert(line);
    }
    return lines;
  }

 private:
  Lines lines_;
  std::vector<Observation> observations_;
};

using Tracks = std::multiset<std::string>;

TEST(FaceTracking, FollowsPeopleWhoSwapSeats) {
  EXPECT_EQ(Table({"11112222", "22221111"}).track(), (Tracks{"aaaabbbb", "bbbbaaaa"}));
}

TEST(FaceTracking, KeepsTwinsApartByTheirSeats) {
  EXPECT_EQ(Table({"11111111", "11111111"}).track(), (Tracks{"aaaaaaaa", "bbbbbbbb"}));
}

TEST(FaceTracking, TellsANewcomerFromWhoeverHadTheSeat) {
  EXPECT_EQ(Table({"1111..2222"}).track(), (Tracks{"aaaa......", "......aaaa"}));
}

TEST(FaceTracking, TakesAWeakDetectionOnlyWhereSomeoneIsMissing) {
  EXPECT_EQ(Table({"111w1111", "........", "wwwwwwww"}).track().size(), 1);
  EXPECT_EQ(Table({"111w1111", "2222.222", "....w..."}).track(), (Tracks{"aaaaaaaa", "bbbb.bbb"}));
}

TEST(FaceTracking, MarksWhatTheSecondLookFillsIn) {
  const Table table({"111m11.11"});
  EXPECT_EQ(table.track(), Tracks{"aaafaa.aa"});
  EXPECT_EQ(table.track({.detect_again = false}), Tracks{"aaa.aa.aa"});
}

// Blocks of random greys, as a head that deep matching can know again.
class Portraits : public FrameSource {
 public:
  Portraits() : head_(12, 12, CV_8UC1) { cv::RNG(1).fill(head_, cv::RNG::UNIFORM, 20, 235); }

  static Box face_in(int frame) { return {200.0 + 12 * frame, 150, 80, 80}; }

  Picture read(int frame, int /*long_side*/) const override {
    cv::Mat grey(480, 640, CV_8UC1, cv::Scalar(120)), bgr;
    const Box head = face_in(frame).grown(2.4);
    if (frame != kAway)
      cv::resize(head_, grey(cv::Rect(head.left, head.top, 192, 192)), {192, 192}, 0, 0, cv::INTER_NEAREST);
    cv::cvtColor(grey, bgr, cv::COLOR_GRAY2BGR);
    return {bgr, bgr.size()};
  }

  static constexpr int kMissed = 2, kAway = 5;

 private:
  cv::Mat head_;
};

TEST(FaceTracking, DeepMatchingFindsAMissedFaceButNoAbsentOne) {
  const Portraits photos;
  MadeFaces faces;
  std::vector<Observation> observations(8, {.width = 640, .height = 480});
  for (int frame = 0; frame < 8; ++frame) {
    if (frame == Portraits::kMissed || frame == Portraits::kAway) continue;
    observations[frame].faces.push_back({Portraits::face_in(frame), 0.9F, {}, faces.of(0), 0.8F});
  }
  const Event event{0, 8};
  const Means means{.detect_again = false, .match_deeply = true};
  const auto tracks = track_faces(observations, {&event, 1}, photos, Table({"."}), face_options(), means).tracks;
  ASSERT_EQ(tracks.size(), 1);
  ASSERT_EQ(tracks[0].sightings.size(), 7);
  const Sighting& found = tracks[0].sightings[Portraits::kMissed];
  EXPECT_FALSE(found.detection);
  EXPECT_GT(iou(found.face, Portraits::face_in(Portraits::kMissed)), 0.8);
}

TEST(FaceTracking, KeepsSomeoneSeenOnce) {
  EXPECT_EQ(Table({"11111", "..2.."}).track(), (Tracks{"aaaaa", "..b.."}));
  EXPECT_TRUE(Table({"....."}).track().empty());
}

TEST(Seating, TrustsPositionOnlyWhereFacesBearItOut) {
  std::vector<Evidence> seated, milling;
  for (int pair = 0; pair < 400; ++pair) {
    const double face = pair % 2 ? 5 : -5;
    seated.push_back({.face = face, .position = pair % 2 ? 2.0 : -2.0});
    milling.push_back({.face = face, .position = pair % 4 < 2 ? 2.0 : -2.0});
  }
  EXPECT_GT(fit_seating(seated, 100).position_weight, 1);
  EXPECT_LT(fit_seating(milling, 100).position_weight, 0.2);
  EXPECT_EQ(fit_seating({}, 0).position_weight, 1);
}

TEST(Attire, OutlastsAChangeOfLightButNotOfClothes) {
  const auto attire = [](const cv::Scalar& clothes, const cv::Scalar& light, int height = 200) {
    cv::Mat picture(200, 200, CV_8UC3, cv::Scalar(110, 130, 170));
    picture.rowRange(0, 45) = cv::Scalar(40, 50, 60);
    picture.rowRange(110, 200) = clothes;
    cv::multiply(picture, light, picture);
    return measure_attire({picture.rowRange(0, height), {200, height}}, {76, 40, 48, 60});
  };
  const cv::Scalar red(40, 40, 200), blue(200, 80, 40), noon = cv::Scalar::all(1), evening(0.4, 0.5, 0.6);
  EXPECT_GT(attire_evidence(attire(red, noon), attire(red, evening)),
            attire_evidence(attire(red, noon), attire(blue, noon)) + 2);
  EXPECT_FALSE(clothes_hue(attire(red, noon, 105)));
  EXPECT_EQ(attire_evidence({}, attire(red, noon)), 0);
}

}  // namespace
}  // namespace egotrack
