#include <gtest/gtest.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <random>

#include "egotrack/redact/consent.h"
#include "egotrack/redact/contact_sheet.h"

namespace egotrack::redaction {
namespace {

constexpr double kFramesPerS = 30;
const cv::Size kSize(640, 480);

std::vector<Moment> video(int frames) {
  std::vector<Moment> moments(frames, {.size = kSize});
  for (int frame = 0; frame < frames; ++frame) moments[frame].time_s = frame / kFramesPerS;
  return moments;
}

Clue sure(const Box& box, Part part = Part::face) { return {box, part, 0.9F, 0.55F}; }

Plan plan_for(const std::vector<Moment>& moments, const std::vector<KeptFaces>& kept = {}, bool bodies = false) {
  return plan_masks(moments, find_trails(moments), kept, bodies);
}

// As painted, and of the part that is in the picture.
double masked_share(const Plan& plan, int frame, const Box& box) {
  cv::Mat pixels = cv::Mat::zeros(kSize, CV_8U);
  paint_masks(pixels, plan.masks[frame], MaskStyle::solid);
  const cv::Rect shown = cv::Rect(box.left, box.top, box.width, box.height) & cv::Rect({}, kSize);
  return 1.0 * cv::countNonZero(pixels(shown)) / shown.area();
}

TEST(Trails, CoverAMovingFaceBeforeThroughAndAfterItsClues) {
  std::mt19937 random(1);
  std::uniform_real_distribution<> any(-1, 1);
  for (int trial = 0; trial < 20; ++trial) {
    const double side = 50 + 30 * any(random), speed = side / 40 * any(random), shake = 60 * any(random);
    const auto camera = [&](int frame) { return shake * std::sin(frame / 5.0); };
    const auto face = [&](int frame) { return Box{280 + speed * (frame - 60) + camera(frame), 200, side, side}; };
    std::vector<Moment> moments = video(120);
    for (int frame = 0; frame < 120; ++frame) {
      moments[frame].motion.shift.x = camera(frame) - camera(frame - 1);
      if ((30 <= frame && frame < 45) || (75 <= frame && frame < 90)) moments[frame].clues = {sure(face(frame))};
    }
    const Plan plan = plan_for(moments);
    for (int frame = 18; frame < 102; ++frame) ASSERT_EQ(masked_share(plan, frame, face(frame)), 1) << frame;
    EXPECT_TRUE(plan.masks[10].empty() && plan.masks[110].empty());
  }
}

TEST(Trails, BelieveAFaintClueInAPhotoButInAVideoOnlyIfItLasts) {
  const Clue faint{{100, 100, 20, 20}, Part::face, 0.2F, 0.02F};
  std::vector<Moment> moments = video(30);
  moments[10].clues = {faint};
  EXPECT_TRUE(plan_for(moments).masks[10].empty());
  std::vector<Moment> photos = moments;
  photos[10].still = true;
  EXPECT_EQ(masked_share(plan_for(photos), 10, faint.box), 1);
  for (const int frame : {4, 16, 22}) moments[frame].clues = {faint};
  EXPECT_EQ(masked_share(plan_for(moments), 13, faint.box), 1);
}

TEST(Plan, CoversAFaceInEachCornerRightToTheEdge) {
  for (const Box& face : {Box{14, 14, 50, 50}, Box{576, 14, 50, 50}, Box{14, 416, 50, 50}, Box{576, 416, 50, 50}}) {
    std::vector<Moment> moments = video(1);
    moments[0].clues = {sure(face)};
    EXPECT_EQ(masked_share(plan_for(moments), 0, {face.left < 100 ? 0.0 : 600, face.top < 100 ? 0.0 : 440, 40, 40}), 1);
  }
}

TEST(Plan, NeverTakesMaskFromTheNeighbourOfAKeptFace) {
  const Box kept{200, 200, 60, 80};
  for (int step = 0; step < 23; ++step) {
    const double left = 215 + 5 * step;
    const Box neighbour{left + 10, 205, 60, 80};
    for (const Clue& clue : {sure(neighbour), Clue{neighbour, Part::face, 0.5F, 0.2F}}) {
      std::vector<Moment> moments = video(1);
      moments[0].clues = {sure(kept), clue};
      const Plan plan = plan_for(moments, {{{0, {{kept}}}}});
      ASSERT_EQ(masked_share(plan, 0, neighbour), 1) << left;
      if (left > 280) {
        ASSERT_EQ(masked_share(plan, 0, kept), 0) << left;
      }
    }
  }
}

TEST(Plan, SparesATrailOnlyBetweenFramesThatBothConfirmIt) {
  const Box face{200, 200, 60, 80};
  std::vector<Moment> moments = video(40);
  for (Moment& moment : moments) moment.clues = {sure(face)};
  const Plan plan = plan_for(moments, {{{0, {{face}}}, {10, {{face}}}, {20, {}}, {30, {{face}}}}});
  for (int frame = 0; frame < 40; ++frame) EXPECT_EQ(plan.masks[frame].empty(), frame <= 10 || frame == 30) << frame;
  EXPECT_EQ(plan.spared_frames, 12);
}

TEST(Plan, HidesWholeBodiesButAKeptPersons) {
  const Box face{120, 50, 40, 50}, body{80, 40, 120, 400}, bodiless{420, 50, 40, 50};
  std::vector<Moment> moments = video(1);
  moments[0].clues = {sure(face), sure(body, Part::body), sure(bodiless)};
  EXPECT_EQ(masked_share(plan_for(moments, {}, true), 0, body), 1);
  const Plan plan = plan_for(moments, {{{0, {{face}}}}}, true);
  EXPECT_EQ(masked_share(plan, 0, body), 0);
  EXPECT_EQ(masked_share(plan, 0, {390, 100, 100, 300}), 1);
}

TEST(Plan, OpensAGuessOnlyWhereItLiesOnAKeptFace) {
  const Box kept{200, 200, 60, 80}, guess{150, 150, 300, 300};
  std::vector<Moment> moments = video(1);
  moments[0].still = true;
  moments[0].clues = {sure(kept), {guess, Part::face, 0.4F, 0.05F}};
  const Plan plan = plan_for(moments, {{{0, {{kept}}}}});
  EXPECT_EQ(masked_share(plan, 0, kept), 0);
  EXPECT_DOUBLE_EQ(masked_share(plan, 0, guess), 1 - kept.area() / guess.area());
}

// Photos in which each track's person has one face, whose embedding is given by its angle.
struct Chat {
  std::vector<Observation> photos{12};
  std::vector<Track> tracks;

  static std::vector<float> facing(float angle) { return {std::cos(angle), std::sin(angle)}; }

  void add_track(FrameRange frames, float angle) {
    Track& track = tracks.emplace_back();
    for (int frame = frames.begin; frame < frames.end; ++frame) {
      const Box box{100.0 * tracks.size(), 0, 50, 50};
      track.sightings.push_back({frame, box, 0.8F, photos[frame].faces.size()});
      photos[frame].faces.push_back({.box = box, .score = 0.9F, .embedding = facing(angle), .quality = 0.9F});
    }
  }
};

TEST(Consent, IsNotSharedWithAStrangerOrWithALookAlikeInTheSamePhoto) {
  Chat chat;
  chat.add_track({0, 5}, 0.6F);
  chat.add_track({0, 5}, 0.2F);
  chat.add_track({6, 9}, 0.5F);
  chat.add_track({9, 12}, -1.3F);
  EXPECT_EQ(recognise({Chat::facing(0), 1, 1}, chat.tracks, chat.photos, 0.4), (std::vector{1, 2}));
}

TEST(Consent, LeavesOutSightingsThatMayBeAnothers) {
  Chat chat;
  chat.add_track({0, 12}, 0);
  chat.add_track({0, 4}, 1.5F);
  for (const int faint : {2, 5, 10}) {  // The other is seen in the first, may be in the second, and is long gone.
    chat.tracks[0].sightings[faint].confidence = 0.35F;
    chat.photos[faint].faces[0].embedding.clear();
  }
  chat.photos[8].faces[0].embedding = Chat::facing(-1.6F);
  KeptFaces kept;
  add_kept_faces(std::vector{0}, chat.tracks, chat.photos, kept);
  for (int frame = 0; frame < 12; ++frame) EXPECT_EQ(kept.contains(frame), frame != 5 && frame != 8) << frame;
}

TEST(Masks, SolidLeavesNothingOfWhatItCovers) {
  const std::vector<Mask> masks{{{-5.5, 10.2, 30, 30}}};
  const cv::Rect touched(0, 10, 25, 31);
  for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC3}) {
    cv::Mat one(64, 64, type);
    cv::randu(one, 0, 255);
    cv::Mat other = one.clone(), before = one.clone();
    cv::randu(other(touched), 0, 255);
    paint_masks(one, masks, MaskStyle::solid);
    paint_masks(other, masks, MaskStyle::solid);
    EXPECT_EQ(cv::norm(one, other), 0);
    one(touched).copyTo(before(touched));
    EXPECT_EQ(cv::norm(one, before), 0);
  }
}

TEST(Masks, BlurAndPixelsAreAsStrongOnALargeFaceAsOnASmallOne) {
  for (const MaskStyle style : {MaskStyle::blur, MaskStyle::pixels}) {
    for (const int side : {48, 960}) {
      cv::Mat stripes(side, side, CV_8U);
      for (int x = 0; x < side; ++x) stripes.col(x) = 255 * (x * 24 / side % 2);
      paint_masks(stripes, {{{Box::whole(side, side)}}}, style);
      EXPECT_LT(cv::norm(stripes, cv::Mat(side, side, CV_8U, 128), cv::NORM_INF), 4);
    }
  }
}

TEST(Doubts, BeginWithWhatIsLeftVisibleAndNeverShowAnExcludedFrame) {
  std::vector<Moment> moments = video(900);
  for (int frame = 100; frame < 200; ++frame) moments[frame].clues = {sure({300, 200, 60, 60})};
  moments[400].clues = {{{50, 50, 80, 80}, Part::face, 0.3F, -0.05F}};
  for (int frame = 600; frame < 900; ++frame) moments[frame].condition = Condition::excluded;
  const std::vector<Doubt> doubts = choose_doubts(moments, find_trails(moments), {}, plan_for(moments));
  ASSERT_GT(doubts.size(), 10);
  EXPECT_EQ(doubts[0].frame, 400);
  EXPECT_EQ(std::ranges::count(doubts, "after a mask ends", &Doubt::reason), 1);
  EXPECT_LT(std::ranges::max(doubts, {}, &Doubt::frame).frame, 600);
}

}  // namespace
}  // namespace egotrack::redaction
