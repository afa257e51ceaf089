#include "egotrack/people/encounters.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

Recording taken_at(const std::vector<double>& times_s, TimeSource source = TimeSource::exif) {
  Recording recording;
  for (const double time_s : times_s) recording.frames.push_back({"", time_s, source});
  return recording;
}

Recording paced(int photos, double interval_s, TimeSource source = TimeSource::exif) {
  std::vector<double> times_s(photos);
  for (int photo = 0; photo < photos; ++photo) times_s[photo] = photo * interval_s;
  return taken_at(times_s, source);
}

Seconds recorded_s(const Recording& recording) {
  return Timeline(recording).tally({0, static_cast<int>(recording.frames.size())}).seconds();
}

// Each sighting is a track of its own, as if every frame were an event.
Presence presence_of(const Recording& recording, const std::vector<int>& seen, const EncounterOptions& options = {}) {
  Analysis analysis{recording, std::vector<Observation>(recording.frames.size())};
  Person person{.number = 1};
  for (const int frame : seen) {
    person.tracks.push_back({0, static_cast<int>(analysis.tracks.size())});
    analysis.tracks.push_back({.event = frame, .sightings = {{.frame = frame}}});
  }
  const Timeline timeline(recording);
  return find_encounters({&analysis, 1}, {&timeline, 1}, {&person, 1}, options).front();
}

TEST(Timeline, EachPhotoStandsForTheTimeUntilTheNext) {
  const Timeline timeline(taken_at({0, 30, 90, 120, 125}));
  EXPECT_EQ(timeline.tally(1).seconds(), 60);
  EXPECT_EQ(timeline.tally(3).seconds(), 5);
  EXPECT_EQ(timeline.end_s(4), 155);
  EXPECT_TRUE(timeline.pauses().empty());
}

TEST(Timeline, APauseAddsNoTime) {
  for (const double pause_s : {151, 7200, 200000}) {
    const Recording recording = taken_at({0, 30, 30 + pause_s, 60 + pause_s});
    EXPECT_EQ(recorded_s(recording), 120);
    EXPECT_EQ(Timeline(recording).pauses(), std::vector{2});
  }
  EXPECT_EQ(recorded_s(taken_at({0, 30, 400})), 90);
  EXPECT_EQ(recorded_s(taken_at({0, 0.5, 1, 20, 20.5})), 2.5);
}

TEST(Timeline, PhotosWithinOneSecondShareIt) {
  const Timeline timeline(taken_at({0, 0, 1, 1, 2, 2}));
  EXPECT_EQ(timeline.tally({0, 6}).seconds(), 3);
  EXPECT_EQ(timeline.start_s(3), 1.5);
}

TEST(Timeline, TimeIsUnknownWithoutAPace) {
  EXPECT_EQ(recorded_s(taken_at({100})), std::nullopt);
  EXPECT_EQ(recorded_s(taken_at({100, 100, 100})), std::nullopt);
  EXPECT_EQ(recorded_s(taken_at({0, 3600, 9000})), std::nullopt);
  EXPECT_EQ(Timeline(taken_at({100})).start_s(0), 100);
  EXPECT_EQ(Timeline(paced(3, 0, TimeSource::none)).start_s(0), std::nullopt);
}

TEST(Encounters, BridgeGapsUpToTheSetting) {
  const auto encounters = presence_of(paced(20, 30), {9, 2, 5}, {.max_gap_s = 60}).encounters;
  ASSERT_EQ(encounters.size(), 2);
  EXPECT_EQ(encounters[0].frames, (FrameRange{2, 6}));
  EXPECT_EQ(encounters[0].whole.seconds(), 120);
  EXPECT_EQ(encounters[0].in_view.seconds(), 60);
  EXPECT_EQ(encounters[1].whole.seconds(), 30);
}

TEST(Encounters, AShortPauseIsBridgedWithoutItsTimeAndALongOneIsNot) {
  const auto encounters = presence_of(taken_at({0, 30, 60, 500, 530, 5000, 5030}), {0, 3, 4, 5}).encounters;
  ASSERT_EQ(encounters.size(), 2);
  EXPECT_EQ(encounters[0].frames, (FrameRange{0, 5}));
  EXPECT_EQ(encounters[0].whole.seconds(), 150);
}

TEST(Encounters, ACompanionNeedsBothTheTimeAndThePhotosInOneEncounter) {
  EXPECT_EQ(presence_of(paced(40, 30), {0, 3, 10, 11, 30}).kind, Kind::companion);
  EXPECT_EQ(presence_of(paced(40, 300), {0, 1, 2}).kind, Kind::passer_by);
  EXPECT_EQ(presence_of(paced(40, 0.5), {0, 1, 2, 3, 4, 5, 6, 7}).kind, Kind::passer_by);
  EXPECT_EQ(presence_of(paced(200, 30), {0, 1, 2, 100, 101, 102}).kind, Kind::passer_by);
  EXPECT_EQ(presence_of(paced(40, 30), {7}, {.companion_s = 30, .companion_photos = 1}).kind, Kind::companion);
}

TEST(Encounters, WithoutTimesCountPhotosAndHaveNoDuration) {
  const Presence presence = presence_of(paced(100, 0, TimeSource::none), {0, 1, 2, 3, 10, 90});
  EXPECT_EQ(presence.kind, Kind::companion);
  ASSERT_EQ(presence.encounters.size(), 2);
  EXPECT_EQ(presence.encounters[0].whole.seconds(), std::nullopt);
  EXPECT_EQ(presence.encounters[0].in_view.photos, 5);
}

TEST(Encounters, TimeGrowsWithTheGapFromTheTimeInViewAndNeverPassesTheRecordedTime) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> times_s = {0, 30};
    std::vector<int> seen = {0};
    for (int frame = 2; frame < 60; ++frame) {
      times_s.push_back(times_s.back() + (random() % 10 ? random() % 40 : random() % 3000));
      if (random() % 4 == 0) seen.push_back(frame);
    }
    const Recording recording = taken_at(times_s);
    double shorter_s = 0;
    for (const double gap_s : {0, 100, 900, 1000000}) {
      Tally whole, in_view;
      for (const Encounter& encounter : presence_of(recording, seen, {.max_gap_s = gap_s}).encounters) {
        whole += encounter.whole;
        in_view += encounter.in_view;
      }
      ASSERT_EQ(in_view.photos, seen.size());
      if (gap_s == 0) {
        ASSERT_NEAR(whole.timed_s, in_view.timed_s, 1e-6);
      }
      ASSERT_GE(whole.timed_s, shorter_s - 1e-6);
      ASSERT_LE(whole.timed_s, *recorded_s(recording) + 1e-6);
      shorter_s = whole.timed_s;
    }
  }
}

TEST(Encounters, RefuseSettingsOutOfRange) {
  EXPECT_THROW(EncounterOptions{.max_gap_s = NAN}.check(), UsageError);
  EXPECT_THROW(EncounterOptions{.companion_s = -1}.check(), UsageError);
  EXPECT_THROW(EncounterOptions{.companion_photos = 0}.check(), UsageError);
}

}  // namespace
}  // namespace egotrack
