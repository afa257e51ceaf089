#include "egotrack/crowd/crowd.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "egotrack/crowd/made_crowd.h"

namespace egotrack::crowd {
namespace {

using Figures = std::vector<Figure>;

int count_persons(const std::vector<Track>& tracks) {
  std::set<int> identities;
  for (const Track& track : tracks) identities.insert(*track.identity);
  return identities.size();
}

// Of the sighting that fits the body best. -1 if none fits.
int identity_at(const std::vector<Track>& tracks, int frame, const Box& body) {
  std::pair<double, int> best(0.7, -1);
  for (const Track& track : tracks)
    for (const Sighting& seen : track.sightings)
      if (seen.frame == frame) best = std::max(best, {iou(seen.body, body), *track.identity});
  return best.second;
}

int persons_in(const MadeVideo::Script& script) { return count_persons(MadeVideo(script).tracks()); }

TEST(Crowd, FindsNobodyInAnEmptyVideo) {
  EXPECT_EQ(persons_in({2, [](double) { return Figures(); }}), 0);
  EXPECT_TRUE(track_crowd({}, {}, {}).empty());
}

TEST(Crowd, GivesEveryFrameABoxThatFollowsAShakingCamera) {
  const auto pan = [](double time_s) { return 60 * std::sin(20 * time_s); };
  const MadeVideo video({10, [](double) { return Figures{facing(standing(0, 300))}; }, pan});
  const std::vector<Track> tracks = video.tracks();
  ASSERT_EQ(tracks.size(), 1);
  ASSERT_EQ(tracks[0].sightings.size(), 300);
  for (const Sighting& seen : tracks[0].sightings) {
    const Figure truth = facing(standing(0, 300 - pan(seen.frame / 30.0)));
    EXPECT_GT(std::min(iou(seen.body, truth.body), iou(seen.face, truth.face)), 0.85) << seen.frame;
    EXPECT_EQ(seen.body_detection.has_value(), seen.frame % 3 == 0);
  }
  EXPECT_LT(video.crops, 15);
}

TEST(Crowd, KnowsWhoReturnsWhateverTheEmbeddersScale) {
  const auto figures = [](double time_s) {
    if (time_s < 4) return Figures{standing(0, 50), standing(1, 200), standing(2, 350), standing(3, 500)};
    return time_s < 10 ? Figures() : Figures{standing(4, 50), standing(0, 350)};
  };
  for (const double strangers : {0.2, 0.45, 0.65}) {
    const std::vector<Track> tracks = MadeVideo({.length_s = 14, .figures = figures, .strangers = strangers}).tracks();
    EXPECT_EQ(count_persons(tracks), 5) << strangers;
    EXPECT_EQ(identity_at(tracks, 360, standing(0, 350).body), identity_at(tracks, 60, standing(0, 50).body));
    EXPECT_EQ(identity_at(tracks, 210, standing(0, 200).body), -1);
  }
}

TEST(Crowd, KeepsTwoApartWhoMeetAndTurnBack) {
  const auto figures = [](double time_s) {
    const double apart = 70 * std::abs(time_s - 3);
    return Figures{standing(0, 280 - apart), standing(1, 280 + apart)};
  };
  for (int seed = 1; seed <= 10; ++seed) {
    const std::vector<Track> tracks = MadeVideo({.length_s = 6, .figures = figures, .seed = seed}).tracks();
    EXPECT_EQ(count_persons(tracks), 2) << seed;
    EXPECT_EQ(identity_at(tracks, 30, standing(0, 140).body), identity_at(tracks, 150, standing(0, 140).body)) << seed;
  }
}

TEST(Crowd, TellsAUniformsWearersApartByFaceAndKnowsAFaceInOtherClothes) {
  const auto one_then = [](int person, int clothes) {
    return persons_in(
        {14, [=](double time_s) {
           Figure later = facing(standing(person, 300));
           later.clothes = clothes;
           return time_s < 4 ? Figures{facing(standing(0, 300))} : time_s < 10 ? Figures() : Figures{later};
         }});
  };
  EXPECT_EQ(one_then(1, 0), 2);
  EXPECT_EQ(one_then(0, 1), 1);
}

TEST(Crowd, FollowsWeakDetectionsBothWaysButStartsNobodyFromThem) {
  const auto figures = [](double time_s) {
    Figures both{standing(0, 50 + 30 * time_s), standing(1, 500)};
    both[0].score = std::abs(time_s - 3) < 1 ? 0.85F : 0.25F;
    both[1].score = 0.25F;
    return both;
  };
  const std::vector<Track> tracks = MadeVideo({6, figures}).tracks();
  ASSERT_EQ(tracks.size(), 1);
  EXPECT_EQ(tracks[0].sightings.size(), 180);
}

TEST(Crowd, TakesHandsAndADiscForNobodyButACloseFaceForSomeone) {
  const auto persons_of = [](const Figure& figure) { return persons_in({3, [&](double) { return Figures{figure}; }}); };
  const Box from_below{170, 200, 300, 280};
  EXPECT_EQ(persons_of({0, from_below}), 0);
  EXPECT_EQ(persons_of({0, {85, 5, 470, 470}}), 0);
  EXPECT_EQ(persons_of({0, from_below, {270, 220, 100, 120}}), 1);
  EXPECT_EQ(persons_of({0, {20, 0, 600, 480}, {140, 20, 360, 440}}), 1);
}

TEST(Crowd, CutsTracksAtEventsAndAtFramesThatShowNothing) {
  MadeVideo video({6, [](double) { return Figures{standing(0, 300)}; }});
  video.observations[31] = {.condition = Condition::damaged, .faces_sought = false};
  const std::vector<Event> events{{0, 100}, {100, 180}};
  const std::vector<Track> tracks = track_crowd(video.recording, video.observations, events);
  ASSERT_EQ(tracks.size(), 3);
  EXPECT_EQ(count_persons(tracks), 1);
  EXPECT_EQ(tracks[1].sightings.front().frame, 32);
  for (const Track& track : tracks)
    for (const Sighting& seen : track.sightings) EXPECT_TRUE(events[track.event].contains(seen.frame));
}

TEST(Crowd, NeverGivesAPersonTwoBoxesOrADetectionTwoPersons) {
  for (int seed = 1; seed <= 10; ++seed) {
    const auto figures = [&](double time_s) {
      cv::RNG random(seed);
      Figures all;
      for (int person = 0; person < 8; ++person) {
        const double start = random.uniform(-100.0, 700.0), speed = random.uniform(-150.0, 150.0);
        all.push_back(facing(standing(person, start + speed * time_s)));
        all.back().clothes = person % 3;
      }
      return all;
    };
    const MadeVideo video({5, figures, [](double time_s) { return 300 * std::sin(2 * time_s); }, 0.45, seed});
    std::set<std::pair<int, int>> persons, bodies;
    for (const Track& track : video.tracks()) {
      for (const Sighting& seen : track.sightings) {
        EXPECT_TRUE(persons.emplace(seen.frame, *track.identity).second);
        EXPECT_TRUE(!seen.body_detection || bodies.emplace(seen.frame, *seen.body_detection).second);
        EXPECT_GT(intersection(seen.box(), picture_of(video.observations[0])).area(), 0.999 * seen.box().area());
      }
    }
    EXPECT_GT(bodies.size(), 50);
  }
}

}  // namespace
}  // namespace egotrack::crowd
