// tests/test_eval.py compares the standard measures with TrackEval itself.
#include <gtest/gtest.h>

#include <random>

#include "egotrack/metrics/event_scores.h"
#include "egotrack/metrics/track_scores.h"

namespace egotrack {
namespace {

struct Sequence {
  std::vector<TrackedBox> result;
  std::vector<TrueBox> truth;

  void found(int id, std::initializer_list<int> frames, Box box) {
    for (const int frame : frames) result.push_back({frame, id, box});
  }
  void labelled(int id, std::initializer_list<int> frames, Box box, TrueBox::Role role = TrueBox::Role::target) {
    for (const int frame : frames) truth.push_back({{frame, id, box}, role});
  }
  TrackScores scores() const { return score_tracks(result, truth); }
};

Box square(double left, double top = 10) { return {left, top, 100, 100}; }

auto counts(const Matches& matches) { return std::tuple(matches.hits, matches.misses, matches.false_positives); }

TEST(TrackScores, EqualTrackEvalsOnAWorkedCase) {
  Sequence sequence;
  sequence.labelled(1, {1, 2, 4, 5}, square(10));
  sequence.labelled(2, {1, 2, 3, 4, 5}, square(300));
  sequence.labelled(3, {3}, square(600), TrueBox::Role::distractor);
  sequence.found(7, {1, 2}, square(20));
  sequence.found(9, {4, 5}, square(10));
  sequence.found(8, {1, 2, 3, 5}, square(300, 30));
  sequence.found(5, {3}, square(600));
  sequence.found(6, {4}, {900, 10, 50, 50});

  const TrackScores scores = sequence.scores();
  const ClearMot& clear = scores.clear;
  EXPECT_EQ(counts(clear), std::tuple(8, 1, 1));
  EXPECT_EQ(std::tuple(clear.switches, clear.fragmentations), std::tuple(1, 2));
  EXPECT_EQ(std::tuple(clear.mostly_tracked, clear.partly_tracked, clear.mostly_lost), std::tuple(1, 1, 0));
  EXPECT_NEAR(clear.mota(), 0.666667, 1e-6);
  EXPECT_NEAR(clear.motp(), 0.787879, 1e-6);
  EXPECT_NEAR(scores.identity.f(), 0.666667, 1e-6);
  EXPECT_NEAR(scores.hota.hota(), 0.592544, 1e-6);
  EXPECT_NEAR(scores.hota.detection_accuracy(), 0.612218, 1e-6);
  EXPECT_NEAR(scores.hota.association_accuracy(), 0.602632, 1e-6);
  EXPECT_NEAR(scores.hota.localisation_accuracy(), 0.840510, 1e-6);
}

TEST(IdentityMatches, EqualThoseOfTheDenseAssignment) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    ScoreMatrix shared(1 + random() % 25, 1 + random() % 25);
    Sequence sequence;
    for (int frame = 0, frames = random() % 600; frame < frames; ++frame) {
      const int truth = random() % shared.rows(), found = random() % (1 + random() % shared.columns());
      ++shared(truth, found);
      sequence.labelled(truth, {frame}, square(0));
      sequence.found(found, {frame}, square(0));
    }
    double best = 0;
    for (const auto [truth, found] : assign(shared)) best += shared(truth, found);
    ASSERT_EQ(sequence.scores().identity.hits, best) << "trial " << trial;
  }
}

TEST(PaperScores, TakeAnyOverlapAndCountEachBoxOnAnotherFace) {
  Sequence sequence;
  sequence.labelled(1, {1, 2, 3, 4, 5, 6}, square(0));
  sequence.labelled(2, {4, 5}, square(300));
  sequence.found(1, {1, 2, 3}, square(60));  // IoU 0.25.
  sequence.found(1, {4, 5}, square(380));    // On the other face.
  sequence.found(2, {6}, square(0));         // A second track of the first face, which the paper does not punish.
  sequence.found(3, {6}, square(600));

  const TrackScores scores = sequence.scores();
  EXPECT_EQ(counts(scores.paper), std::tuple(6, 2, 1));
  EXPECT_EQ(scores.paper.switches, 2);
  EXPECT_DOUBLE_EQ(scores.paper.mota(), 1 - (2 + 1 + 2) / 8.0);
  EXPECT_DOUBLE_EQ(scores.paper.motp(), (3 * 0.25 + 1) / 4);
  EXPECT_EQ(scores.clear.hits, 1);
}

constexpr int kDayLength = 100;

std::vector<Event> cut_at(const std::vector<int>& boundaries) {
  std::vector<Event> events{{0, kDayLength}};
  for (const int boundary : boundaries) {
    events.back().end = boundary;
    events.push_back({boundary, kDayLength});
  }
  return events;
}

TEST(EventScores, RewardABurstOnlyUnderTheAuthorsRule) {
  const EventScores scores = score_events(cut_at({18, 20, 22, 55, 86}), cut_at({20, 50, 80}), kDayLength);
  EXPECT_EQ(counts(scores.paired), std::tuple(2, 1, 3));  // Five photos off is near enough, and six is not.
  EXPECT_DOUBLE_EQ(scores.paired.f(), 0.5);
  EXPECT_EQ(counts(scores.authors), std::tuple(3, 2, 2));
}

TEST(EventScores, MakeAsManyPairsAsCanBeMade) {
  std::mt19937 random(1);
  const auto some_boundaries = [&] {
    std::vector<int> boundaries;
    for (int frame = 1 + random() % 15; frame < kDayLength; frame += 1 + random() % 15) boundaries.push_back(frame);
    return boundaries;
  };
  for (int trial = 0; trial < 300; ++trial) {
    const auto found = some_boundaries(), truth = some_boundaries();
    ScoreMatrix near(found.size(), truth.size());
    for (int row = 0; row < near.rows(); ++row) {
      for (int column = 0; column < near.columns(); ++column)
        near(row, column) = std::abs(found[row] - truth[column]) <= 5;
    }
    ASSERT_EQ(score_events(cut_at(found), cut_at(truth), kDayLength).paired.hits, assign(near).size());
  }
}

}  // namespace
}  // namespace egotrack
