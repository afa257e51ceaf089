#include "egotrack/bags/ebot.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <ranges>
#include <set>
#include <utility>

#include "egotrack/bags/confidence.h"
#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

// The tests' own constants, so that tuning the defaults moves no expectation.
constexpr EbotOptions kOptions{.trackable_share = 0,
                               .seed_score = 0.7,
                               .reach = 15,
                               .confident_score = 0.12,
                               .bag_similarity = 0.2,
                               .bag_density = 0.2,
                               .bag_seeds = 3,
                               .occlusion_level = 0.12,
                               .occlusion_penalty = 1};

Box seat(int person, int frame) { return {300.0 * person + frame * 37 % 100, 50.0 + frame * 53 % 200, 100, 120}; }

int person_of(const Tracklet& tracklet) { return tracklet.at(tracklet.seed.frame).box.left / 300; }

// A line for each person and a letter for each photo: D is detected, w weakly detected, m there but missed, and a dot
// away. As a matcher it finds whoever is there, and clutter where they are not.
class Script : public Matcher {
 public:
  explicit Script(std::vector<std::string> lines) : lines_(std::move(lines)), observations_(lines_[0].size()) {
    for (int person = 0; person < lines_.size(); ++person) {
      for (int frame = 0; frame < observations_.size(); ++frame) {
        const char letter = lines_[person][frame];
        if (letter != 'D' && letter != 'w') continue;
        observations_[frame].faces.push_back({seat(person, frame), letter == 'D' ? 0.9F : 0.4F});
      }
    }
  }

  void match(std::span<Tracklet> tracklets, const Progress& /*progress*/) const override {
    for (Tracklet& tracklet : tracklets) {
      const int person = person_of(tracklet);
      for (int frame = tracklet.frames.begin; frame < tracklet.frames.end; ++frame) {
        if (frame == tracklet.seed.frame) continue;
        Match& match = tracklet.at(frame);
        match = lines_[person][frame] == '.' ? Match{{9.0 * tracklet.seed.frame, 600, 90, 90}, 0.02F}
                                             : Match{seat(person, frame), 0.5F};
        const auto& faces = observations_[frame].faces;
        const auto face = std::ranges::find(faces, match.box, &Detection::box);
        if (face != faces.end()) match.detection = face - faces.begin();
      }
    }
  }

  // The tracks as lines like the script's, with a question mark for a box that is not on the track's person.
  std::vector<std::string> tracked(const EbotOptions& options = kOptions, std::vector<Event> events = {}) const {
    if (events.empty()) events = {{0, static_cast<int>(observations_.size())}};
    std::vector<std::string> lines;
    const EbotResult result = track_with_ebot(observations_, events, *this, options);
    for (const Track& track : result.tracks) {
      std::string& line = lines.emplace_back(observations_.size(), '.');
      const int person = track.sightings.front().face.left / 300;
      for (const auto& [frame, face, confidence, detection, body, body_detection] : track.sightings) {
        EXPECT_TRUE(events[track.event].contains(frame));
        line[frame] = face != seat(person, frame)                          ? '?'
                      : !detection                                         ? 'm'
                      : observations_[frame].faces[*detection].score > 0.7 ? 'D'
                                                                           : 'w';
      }
    }
    return lines;
  }

 private:
  std::vector<std::string> lines_;
  std::vector<Observation> observations_;
};

using Lines = std::vector<std::string>;

TEST(Ebot, FillsInMissedFacesAndLeavesOutAbsences) {
  const Lines people{"DDmD...DwDDm", "mDDwDDmD....", "....mmDDDmD."};
  EXPECT_EQ(Script(people).tracked(), people);
}

TEST(Ebot, AsksForHalfTheConfidenceInAShortGapBetweenSeeds) {
  const Script script({"mDmmDmmmD.Dm"});
  EbotOptions options = kOptions;
  options.occlusion_level = 0.8;  // The script's matches score 0.5.
  EXPECT_EQ(script.tracked(options), Lines{".D..D...D.D."});
  options.short_gap = 2;
  EXPECT_EQ(script.tracked(options), Lines{".DmmD...D.D."});
}

TEST(Ebot, DropsBagsWithFewOrSparseSeeds) {
  const Script script({"DDDDDDDDDDDDDDDDDDDD", "..DD................", "D.........D........D", "wwwwwwwwwwwwwwwwwwww"});
  EXPECT_EQ(script.tracked().size(), 1);
  EbotOptions options = kOptions;
  options.bag_seeds = 2;
  EXPECT_EQ(script.tracked(options).size(), 2);
  options.bag_density = 0.1;
  EXPECT_EQ(script.tracked(options).size(), 3);
}

TEST(Ebot, FindsAShortChatInALongWalkUnlessTheEventMustBeTrackable) {
  const Lines chat{std::string(50, '.') + "DDmDD" + std::string(50, '.')};
  EXPECT_EQ(Script(chat).tracked(), chat);
  EbotOptions paper = kOptions;
  paper.trackable_share = 0.5;
  EXPECT_TRUE(Script(chat).tracked(paper).empty());
  EXPECT_TRUE(Script({"DDDmmm"}).tracked(paper).empty());
  EXPECT_EQ(Script({"DDDDmm"}).tracked(paper).size(), 1);
}

TEST(Ebot, TracksEndWithTheirEvents) {
  EXPECT_EQ(Script({"DDDmmmmDDD"}).tracked(kOptions, {{0, 4}, {4, 6}, {6, 10}}), (Lines{"DDDm......", "......mDDD"}));
}

TEST(Ebot, FollowsPeopleFarBeyondTheReachOfOneSeed) {
  Lines people(2);
  for (int repeat = 0; repeat < 60; ++repeat) people[0] += "DDmD.", people[1] += "wDD..";
  EXPECT_EQ(Script(people).tracked(), people);
}

TEST(Confidence, FollowsEquationFive) {
  const std::vector<float> frames{0.5F, 0.05F, 0.3F, 0.4F};
  EXPECT_NEAR(overall_confidence(frames, kOptions), 0.4 * (1 + std::log(0.75)), 1e-6);
  EXPECT_NEAR(overall_confidence(frames, {.occlusion_level = 0.12, .occlusion_penalty = 0}), 0.4, 1e-6);
  EXPECT_EQ(overall_confidence(frames, {.occlusion_level = 0.45, .occlusion_penalty = 1}), 0);
  EXPECT_EQ(overall_confidence(frames, {.occlusion_level = 0.9}), 0);
}

TEST(Confidence, LeavesOutTheSeedsMatchWithItself) {
  const Box box = seat(0, 0);
  EXPECT_NEAR(tracklet_confidence({{1, 0}, {0, 3}, {{box, 0.2F}, {box, 1}, {box, 0.4F}}}, kOptions), 0.3, 1e-6);
}

TEST(Constants, AreSetByNameWithinTheirRange) {
  for (const EbotConstant& constant : ebot_constants()) {
    EbotOptions options;
    EXPECT_NO_THROW(constant.set(options, constant.get(options))) << constant.name;
    constant.set(options, constant.highest);
    for (const EbotConstant& other : ebot_constants()) {
      EXPECT_EQ(other.get(options), other.name == constant.name ? constant.highest : other.get({})) << constant.name;
    }
    for (const double wrong : {constant.lowest - 1, constant.highest + 1, std::nan("")}) {
      EXPECT_THROW(constant.set(options, wrong), UsageError) << constant.name;
    }
  }
  EbotOptions options;
  EXPECT_THROW(std::ranges::find(ebot_constants(), "reach", &EbotConstant::name)->set(options, 2.5), UsageError);
}

// Three people, of whom a matcher often confuses one with another or with clutter.
class Muddle : public Matcher {
 public:
  explicit Muddle(int seed) : seed_(seed), observations_(40) {
    std::mt19937 random(seed);
    for (int frame = 0; frame < observations_.size(); ++frame) {
      for (int person = 0; person < 3; ++person) {
        if (random() % 3 != 0) observations_[frame].faces.push_back({seat(person, frame), 0.9F});
      }
    }
  }

  void match(std::span<Tracklet> tracklets, const Progress& /*progress*/) const override {
    std::mt19937 random(seed_);
    std::uniform_real_distribution<float> share;
    for (Tracklet& tracklet : tracklets) {
      const int person = person_of(tracklet);
      for (int frame = tracklet.frames.begin; frame < tracklet.frames.end; ++frame) {
        if (frame == tracklet.seed.frame || share(random) < 0.1) continue;
        const Box box = seat(share(random) < 0.4 ? random() % 4 : person, frame).grown(0.85 + 0.3 * share(random));
        tracklet.at(frame) = {box, 0.5F * share(random)};
      }
    }
  }

  EbotResult tracked() const {
    EbotOptions options = kOptions;
    options.reach = 8;
    return track_with_ebot(observations_, std::vector<Event>{{0, 25}, {25, 40}}, *this, options);
  }

 private:
  int seed_;
  std::vector<Observation> observations_;
};

// Grouping as the manual words it, with every mean worked out afresh.
std::vector<Bag> plain_bags(const EventTrace& event) {
  const auto& tracklets = event.tracklets;
  std::set<int> free;
  for (int index = 0; index < tracklets.size(); ++index) free.insert(index);
  std::vector<Bag> bags;
  while (!free.empty()) {
    Bag bag{*std::ranges::max_element(free, {}, [&](int index) { return event.tracklet_confidences[index]; })};
    const auto fit = [&](int index) {
      double sum = 0, compared = 0;
      for (const int member : bag) {
        if (tracklets[member].seed.frame == tracklets[index].seed.frame) return 0.0;
        if (!tracklets[member].frames.contains(tracklets[index].seed.frame)) continue;
        sum += similarity(tracklets[member], tracklets[index], kOptions.confident_score);
        ++compared;
      }
      return compared > 0 ? sum / compared : 0;
    };
    for (free.erase(bag.back()); !free.empty(); free.erase(bag.back())) {
      const int best = *std::ranges::max_element(free, {}, fit);
      if (fit(best) < kOptions.bag_similarity) break;
      bag.push_back(best);
    }
    std::ranges::sort(bag);
    bags.push_back(bag);
  }
  std::ranges::sort(bags);
  return bags;
}

TEST(Bags, GrowAsInAPlainVersion) {
  for (int seed = 0; seed < 10; ++seed) {
    const EbotResult result = Muddle(seed).tracked();
    for (const EventTrace& event : result.trace) {
      EXPECT_EQ(group_into_bags(event.tracklets, kOptions), plain_bags(event)) << "seed " << seed;
    }
  }
}

TEST(Bags, RegroupingPutsMoreSeedsWithTheirOwnPersonAndNeverTwoOfOnePhoto) {
  std::map<int, int> right_pairs;  // Less the wrong ones, by the number of rounds.
  for (int seed = 0; seed < 10; ++seed) {
    const std::vector<Tracklet> tracklets = Muddle(seed).tracked().trace.front().tracklets;
    for (const int rounds : {0, 3}) {
      EbotOptions options = kOptions;
      options.regroup_rounds = rounds;
      Bag all;
      for (const Bag& bag : group_into_bags(tracklets, options)) {
        for (const int a : bag) {
          all.push_back(a);
          for (const int b : bag) {
            EXPECT_EQ(tracklets[a].seed.frame == tracklets[b].seed.frame, a == b);
            right_pairs[rounds] += person_of(tracklets[a]) == person_of(tracklets[b]) ? 1 : -1;
          }
        }
      }
      std::ranges::sort(all);
      EXPECT_TRUE(std::ranges::equal(all, std::views::iota(0UL, tracklets.size())));
    }
  }
  EXPECT_GT(right_pairs[3], right_pairs[0]);
}

TEST(Bags, SimilarityIgnoresPhotosWhereBothTrackletsAreNoise) {
  const Box face{0, 0, 10, 10}, half{0, 0, 10, 5}, clutter{50, 50, 10, 10};
  const Tracklet a{{0, 0}, {0, 3}, {{face, 1}, {face, 0.5F}, {face, 0.01F}}};
  const Tracklet b{{1, 0}, {0, 3}, {{half, 0.5F}, {face, 1}, {clutter, 0.01F}}};
  EXPECT_DOUBLE_EQ(similarity(a, b, 0.12), 0.75);
  EXPECT_DOUBLE_EQ(similarity(a, b, 0), 0.5);
}

TEST(Prototypes, TakeTheBoxThatAgreesBestNotTheLargest) {
  const Box face{100, 100, 50, 50};
  const std::vector<Box> guesses{face.grown(0.9), face, face.grown(1.1), face.grown(3)};
  std::vector<Tracklet> tracklets;
  for (int frame = 0; frame < 4; ++frame) {
    tracklets.push_back({{frame, 0}, {0, 5}, std::vector<Match>(5, {face, 0.5F})});
    tracklets.back().at(frame).score = 1;
    tracklets.back().at(4) = {guesses[frame], 0.3F};
  }
  const Prototype prototype = extract_prototypes(std::vector<Bag>{{0, 1, 2, 3}}, tracklets, kOptions).front();
  EXPECT_EQ(prototype.votes[4].match.box, face);
  EXPECT_FLOAT_EQ(prototype.votes[4].match.score, 0.3F);
  EXPECT_FLOAT_EQ(prototype.votes[0].match.score, 0.5F);
}

TEST(Prototypes, TellAFaceThatAllAgreeOnFromScatteredMatchesOfTheSameScore) {
  const Box face{100, 100, 50, 50};
  std::vector<Tracklet> tracklets;
  for (int frame = 0; frame < 4; ++frame) {
    tracklets.push_back({{frame, 0}, {0, 6}, std::vector<Match>(6, {face, 0.2F})});
    tracklets.back().at(5).box.left *= frame;
  }
  EbotOptions options = kOptions;
  const auto votes = [&] { return extract_prototypes(std::vector<Bag>{{0, 1, 2, 3}}, tracklets, options)[0].votes; };
  EXPECT_FALSE(votes()[5].occluded);
  options.vote_agreement = 1;
  EXPECT_FLOAT_EQ(votes()[4].match.score, 0.2F);
  EXPECT_FLOAT_EQ(votes()[5].match.score, 0.05F);
  EXPECT_TRUE(votes()[5].occluded);
  options.vote_doubt = 1;
  EXPECT_FLOAT_EQ(votes()[4].match.score, 0.16F);
}

TEST(Ebot, GivesNoFaceToTwoPeopleAndNoPersonTwoFaces) {
  for (int seed = 0; seed < 30; ++seed) {
    const EbotResult result = Muddle(seed).tracked();
    ASSERT_FALSE(result.tracks.empty());
    std::map<int, std::vector<Box>> taken;
    for (const Track& track : result.tracks) {
      EXPECT_TRUE(track.confidence >= 0 && track.confidence <= 1);
      int last_frame = -1;
      for (const Sighting& sighting : track.sightings) {
        EXPECT_GT(sighting.frame, std::exchange(last_frame, sighting.frame));
        for (const Box& other : taken[sighting.frame]) EXPECT_LT(iou(other, sighting.face), 0.5) << "seed " << seed;
        taken[sighting.frame].push_back(sighting.face);
      }
    }
  }
}

}  // namespace
}  // namespace egotrack
