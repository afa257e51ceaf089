#include "egotrack/people/linking.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <opencv2/core.hpp>
#include <set>

#include "egotrack/bags/attire.h"
#include "egotrack/bags/made_faces.h"
#include "egotrack/people/nearest.h"
#include "egotrack/people/numbering.h"

namespace egotrack {
namespace {

using Embedding = std::vector<float>;

// A face whose cosine with alike(1) is `cosine`.
Embedding alike(float cosine) { return {cosine, std::sqrt(1 - cosine * cosine)}; }

std::vector<float> dressed_in(const cv::Scalar& bgr) {
  cv::Mat picture(200, 200, CV_8UC3, cv::Scalar(110, 130, 170));
  picture.rowRange(110, 200) = bgr;
  return measure_attire({picture, picture.size()}, {76, 40, 48, 60});
}

Detection clear(Embedding embedding, std::vector<float> attire = {}) {
  return {.score = 0.9F, .embedding = std::move(embedding), .quality = 1, .attire = std::move(attire)};
}

// Adds an event of three photos with a track for each face.
void add_event(Analysis& day, std::vector<Detection> faces) {
  const int begin = day.observations.size(), event = day.events.size();
  day.events.push_back({begin, begin + 3});
  for (int face = 0; face < faces.size(); ++face) {
    faces[face].box = {100.0 * face, 0, 80, 80};
    Track& track = day.tracks.emplace_back(event);
    for (int frame = begin; frame < begin + 3; ++frame) track.sightings.push_back({frame, faces[face].box, 1, face});
  }
  day.observations.resize(begin + 3, {.faces = faces});
  day.recording.frames.resize(begin + 3);
  day.recording.dated = false;
}

// A day in which each face has an event to itself.
Analysis day_with(const std::vector<Detection>& faces) {
  Analysis day;
  for (const Detection& face : faces) add_event(day, {face});
  return day;
}

std::map<TrackRef, int> numbers_of(const Linking& linking) {
  std::map<TrackRef, int> numbers;
  for (const Person& person : linking.persons) {
    for (const TrackRef track : person.tracks) EXPECT_TRUE(numbers.emplace(track, person.number).second);
  }
  return numbers;
}

std::vector<PastSighting> sightings_of(const Linking& linking, std::span<const Analysis> days) {
  std::vector<PastSighting> past;
  for (const auto& [ref, number] : numbers_of(linking)) {
    for (const Sighting& seen : days[ref.recording].tracks[ref.track].sightings) {
      past.push_back({number, ref.recording, seen.frame, seen.face});
    }
  }
  return past;
}

TEST(Linking, FindsTheTruePeopleAndKeepsTheirNumbersAsDaysAreAdded) {
  for (unsigned seed = 1; seed <= 5; ++seed) {
    MadeFaces faces(seed);
    std::mt19937 random(seed);
    std::vector<Analysis> days;
    std::map<TrackRef, int> truth;
    std::map<int, int> number_of_person;
    std::vector<PastSighting> past;
    int next_number = 1;
    for (int day = 0; day < 6; ++day) {
      days.emplace_back();
      for (int event = 0; event < 8; ++event) {
        const int one = random() % 4, other = 4 + random() % 12;
        add_event(days.back(), {clear(faces.of(one)), clear(faces.of(other))});
        truth[{day, 2 * event}] = one;
        truth[{day, 2 * event + 1}] = other;
      }
      const Linking linking = carry_numbers_over(link_tracks(days, ModelSet::Kind::standard), days, past, next_number);
      const auto numbers = numbers_of(linking);
      for (const auto& [track, person] : truth) {
        EXPECT_EQ(number_of_person.emplace(person, numbers.at(track)).first->second, numbers.at(track));
      }
      EXPECT_EQ(linking.persons.size(), number_of_person.size());
      past = sightings_of(linking, days);
    }
  }
}

TEST(Linking, NeverJoinsTwinsWhoWereInOnePhoto) {
  std::vector days{day_with({clear(alike(1)), clear(alike(1))})};
  add_event(days[0], {clear(alike(1)), clear(alike(1))});
  const Linking linking = link_tracks(days, ModelSet::Kind::standard);
  const auto numbers = numbers_of(linking);
  EXPECT_EQ(linking.persons.size(), 2);
  EXPECT_NE(numbers.at({0, 2}), numbers.at({0, 3}));
  EXPECT_TRUE(linking.suggestions.empty());
}

TEST(Linking, SuggestsAPairThatItIsUnsureOf) {
  const auto link = [](float cosine) {
    return link_tracks(std::vector{day_with({clear(alike(1))}), day_with({clear(alike(cosine))})},
                       ModelSet::Kind::standard);
  };
  EXPECT_EQ(link(0.6F).persons.size(), 1);
  EXPECT_EQ(link(0.4F).persons.size(), 2);
  ASSERT_EQ(link(0.4F).suggestions.size(), 1);
  EXPECT_NEAR(link(0.4F).suggestions[0].similarity, 0.4, 1e-5);
  EXPECT_TRUE(link(0.1F).suggestions.empty());
}

TEST(Linking, AsksMoreOfTwoDarkFaces) {
  std::vector faces{clear(alike(1)), clear(alike(0.52F))};
  EXPECT_EQ(link_tracks(std::vector{day_with(faces)}, ModelSet::Kind::standard).persons.size(), 1);
  faces[0].quality = faces[1].quality = 0.2F;
  EXPECT_EQ(link_tracks(std::vector{day_with(faces)}, ModelSet::Kind::standard).persons.size(), 2);
}

TEST(Linking, OtherClothesCountWithinADayOnly) {
  const Detection in_red = clear(alike(1), dressed_in({30, 30, 200}));
  const Detection in_blue = clear(alike(0.62F), dressed_in({200, 30, 30}));
  const Detection in_red_too = clear(alike(0.62F), in_red.attire);
  EXPECT_EQ(link_tracks(std::vector{day_with({in_red, in_red_too})}, ModelSet::Kind::standard).persons.size(), 1);
  EXPECT_EQ(link_tracks(std::vector{day_with({in_red, in_blue})}, ModelSet::Kind::standard).persons.size(), 2);
  EXPECT_EQ(link_tracks(std::vector{day_with({in_red}), day_with({in_blue})}, ModelSet::Kind::standard).persons.size(),
            1);
}

TEST(Linking, KeepsATrackThatHasNoEmbedding) {
  EXPECT_EQ(link_tracks(std::vector{day_with({clear({}), clear(alike(1)), clear({})})}, ModelSet::Kind::standard)
                .persons.size(),
            3);
  EXPECT_TRUE(link_tracks({}, ModelSet::Kind::standard).persons.empty());
}

TEST(Numbering, NeverUsesANumberAgain) {
  const std::vector days{day_with({clear(alike(1)), clear(alike(1))})};
  int next_number = 1;
  const Linking apart = carry_numbers_over(keep_tracks_apart(days), days, {}, next_number);
  const Linking joined =
      carry_numbers_over(link_tracks(days, ModelSet::Kind::standard), days, sightings_of(apart, days), next_number);
  const Linking again = carry_numbers_over(keep_tracks_apart(days), days, sightings_of(joined, days), next_number);
  EXPECT_EQ(numbers_of(joined), (std::map<TrackRef, int>{{{0, 0}, 1}, {{0, 1}, 1}}));
  EXPECT_EQ(numbers_of(again), (std::map<TrackRef, int>{{{0, 0}, 1}, {{0, 1}, 3}}));
}

TEST(NearestPairs, EqualsComparingAllPairs) {
  MadeFaces faces;
  std::vector<Embedding> vectors(300);
  for (int index = 0; index < vectors.size(); ++index) vectors[index] = faces.of(index % 40);
  std::vector<std::pair<int, int>> expected;
  for (int a = 0; a < vectors.size(); ++a) {
    std::set<std::pair<double, int>> later;
    for (int b = a + 1; b < vectors.size(); ++b) later.emplace(-dot(vectors[a], vectors[b]), b);
    for (int kept = 0; kept < 3 && !later.empty() && -later.begin()->first >= 0.3; ++kept) {
      expected.emplace_back(a, later.extract(later.begin()).value().second);
    }
  }
  const std::vector<std::span<const float>> views(vectors.begin(), vectors.end());
  EXPECT_EQ(nearest_pairs(views, 3, 0.3F), expected);
}

// A video of one person. Without an embedding their face says nothing.
Analysis video_of(double day, const Embedding& clothes, const Embedding& face = {}) {
  Analysis video{{.frames = std::vector<Frame>(4, {.time_s = 86400 * day}), .medium = Medium::video}};
  Detection body = clear(clothes);
  body.box = {0, 0, 80, 240};
  video.observations.resize(4, {.faces = {clear(face)}, .bodies = {body}});
  video.events = {{0, 4}};
  Track& track = video.tracks.emplace_back();
  for (int frame = 0; frame < 4; ++frame) track.sightings.push_back({frame, {20, 0, 30, 30}, 1, 0, body.box, 0});
  return video;
}

TEST(Linking, ClothesJoinVideosOnlyWithinADayAndNeverAgainstFaces) {
  const auto persons = [](const Analysis& other) {
    return link_tracks(std::vector{video_of(100.4, alike(1), alike(1)), other}, ModelSet::Kind::standard)
        .persons.size();
  };
  EXPECT_EQ(persons(video_of(100.6, alike(0.9F))), 1);
  EXPECT_EQ(persons(video_of(100.6, alike(0.6F))), 2);
  EXPECT_EQ(persons(video_of(101.6, alike(0.9F))), 2);
  EXPECT_EQ(persons(video_of(100.6, alike(0.9F), alike(0))), 2);
  EXPECT_EQ(persons(video_of(101.6, alike(0), alike(0.9F))), 1);
}

}  // namespace
}  // namespace egotrack
