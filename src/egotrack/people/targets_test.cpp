#include "egotrack/people/targets.h"

#include <gtest/gtest.h>

#include <map>

namespace egotrack {
namespace {

Box body_at(double left) { return {left, 100, 60, 180}; }
Box face_at(double left) { return {left + 18, 105, 24, 30}; }

std::vector<Sighting> stay(FrameRange frames, const Box& face, const Box& body) {
  std::vector<Sighting> sightings;
  for (int frame = frames.begin; frame < frames.end; ++frame) {
    sightings.push_back({.frame = frame, .face = face, .confidence = 1, .body = body});
  }
  return sightings;
}

Track tracked(int identity, FrameRange frames, double left) {
  return {.sightings = stay(frames, {}, body_at(left)), .identity = identity};
}

FollowedTarget followed(FrameRange frames, double left) { return {.sightings = stay(frames, {}, body_at(left))}; }

Analysis video_with(std::vector<Track> tracks) {
  Analysis analysis{.observations = std::vector<Observation>(300), .events = {{0, 300}}, .tracks = std::move(tracks)};
  for (int frame = 0; frame < 300; ++frame) analysis.recording.frames.push_back({.time_s = frame / 30.0});
  return analysis;
}

using FramesByIdentity = std::map<int, int>;

FramesByIdentity frames_of(const Analysis& analysis, const std::vector<FollowedTarget>& targets) {
  FramesByIdentity frames;
  for (const Track& track : with_targets(analysis, targets)) frames[*track.identity] += track.sightings.size();
  return frames;
}

TEST(Targets, BecomeATrackForEachStayWithinAnEvent) {
  Analysis analysis = video_with({});
  analysis.events = {{0, 50}, {50, 300}};
  FollowedTarget target = followed({0, 300}, 10);
  std::erase_if(target.sightings, [](const Sighting& one) { return one.frame == 70 || one.frame / 100 == 1; });
  std::vector<std::pair<int, int>> events_and_sizes;
  for (const Track& track : with_targets(analysis, {&target, 1})) {
    EXPECT_TRUE(is_followed(track));
    events_and_sizes.emplace_back(track.event, track.sightings.size());
  }
  EXPECT_EQ(events_and_sizes, (std::vector<std::pair<int, int>>{{0, 50}, {1, 49}, {1, 100}}));
}

TEST(Targets, TakeOverAllOfThePersonUnderThemAndKeepTheirOwnBox) {
  const Analysis analysis =
      video_with({tracked(0, {0, 100}, 15), tracked(1, {0, 300}, 40), tracked(0, {200, 250}, 400)});
  const std::vector targets = {followed({50, 120}, 10)};
  EXPECT_EQ(frames_of(analysis, targets), (FramesByIdentity{{-1, 170}, {1, 300}}));
  const Track first = with_targets(analysis, targets)[1];
  EXPECT_EQ(first.sightings[49].body, body_at(15));
  EXPECT_EQ(first.sightings[50].body, body_at(10));
}

TEST(Targets, AFaceJoinsTheBodyThatItSitsOn) {
  const Analysis analysis = video_with({tracked(0, {0, 100}, 30), tracked(1, {0, 100}, 10)});
  const std::vector<FollowedTarget> targets = {{.sightings = stay({0, 100}, face_at(10), {})}};
  EXPECT_EQ(frames_of(analysis, targets), (FramesByIdentity{{-1, 100}, {0, 100}}));
}

TEST(Targets, SomeoneWhoCrossesInFrontStaysAnotherPerson) {
  Track crossing = tracked(0, {0, 100}, 0);
  for (Sighting& sighting : crossing.sightings) sighting.body = body_at(10.0 * sighting.frame + 5);
  EXPECT_EQ(frames_of(video_with({crossing}), {followed({0, 100}, 500)}), (FramesByIdentity{{-1, 100}, {0, 96}}));
}

TEST(Targets, ASlipDoesNotJoinTwoWhoWereSeenTogether) {
  const Analysis analysis = video_with({tracked(0, {0, 200}, 10), tracked(1, {150, 300}, 300)});
  FollowedTarget target = followed({0, 150}, 10);
  std::ranges::copy(followed({250, 300}, 300).sightings, std::back_inserter(target.sightings));
  EXPECT_EQ(frames_of(analysis, {target}), (FramesByIdentity{{-1, 250}, {1, 100}}));
}

TEST(Targets, AreTwoPeopleUnlessTheyLieOnEachOther) {
  const Analysis nobody = video_with({});
  EXPECT_EQ(frames_of(nobody, {followed({0, 99}, 10), followed({0, 99}, 90)}), (FramesByIdentity{{-1, 99}, {-2, 99}}));
  EXPECT_EQ(frames_of(nobody, {followed({0, 99}, 10), followed({50, 150}, 20)}), (FramesByIdentity{{-2, 150}}));
}

TEST(Targets, CarryTheFacesThatWereEmbeddedOnThem) {
  Analysis analysis = video_with({});
  analysis.observations[7].faces = {{.box = face_at(200), .embedding = {1}}, {.box = face_at(10), .embedding = {1}}};
  const Sighting sighting = with_targets(analysis, std::vector{followed({0, 20}, 10)})[0].sightings[7];
  EXPECT_EQ(sighting.detection, 1);
  EXPECT_EQ(sighting.face, face_at(10));
  EXPECT_EQ(sighting.body, body_at(10));
}

}  // namespace
}  // namespace egotrack
