#include "egotrack/follow/ego_tracker.h"

#include <gtest/gtest.h>

#include "egotrack/core/errors.h"
#include "egotrack/follow/made_walks.h"
#include "egotrack/models/model_store.h"

namespace egotrack {
namespace {

constexpr const char* kStandardModels = "../shared/models";
const Box kPicture = Box::whole(MadeWalk::kSize.width, MadeWalk::kSize.height);

std::vector<Followed> followed(const MadeWalk& walk, const std::string& learner, const FollowOptions& options = {},
                               int first = 0) {
  const LearnerSetup setup{.models = [] { return open_models(kStandardModels); }};
  return follow_target(walk.recording(), walk, {first, walk.truth(first)}, learner_named(learner, setup), options);
}

struct Outcome {
  double found = 0;   // The share of the frames wholly showing the target in which it has an overlap above a half.
  double ghosts = 0;  // The share of those without it that have a box.
  double last_overlap = 0;
};

Outcome outcome_of(const MadeWalk& walk, const std::vector<Followed>& results) {
  int shown = 0, found = 0, gone = 0, ghosts = 0;
  double overlap = 0;
  for (int frame = 0; frame < results.size(); ++frame) {
    const Box truth = walk.truth(frame), visible = intersection(truth, kPicture);
    overlap = iou(results[frame].box, visible);
    if (visible.area() > 0.99 * truth.area()) ++shown, found += overlap > 0.5;
    if (visible.empty()) ++gone, ghosts += results[frame].state != FollowState::absent;
  }
  return {1.0 * found / shown, 1.0 * ghosts / std::max(gone, 1), overlap};
}

struct Scenario {
  std::string name;
  Walk walk;
};

// The eight of the paper's Table 2, and the two returns on which it fails.
const std::vector<Scenario> kScenarios = {
    {"BothStill", {.turns = 2}},
    {"WearerApproaches", {.turns = 2, .wearer_zoom = 1.7}},
    {"SubjectApproaches", {.turns = 2, .subject_growth = 1.7}},
    {"BothApproach", {.turns = 2, .wearer_zoom = 1.5, .subject_growth = 1.6}},
    {"BothZigzag", {.turns = 2, .wearer_zoom = 1.5, .subject_growth = 1.6, .zigzag = 25}},
    {"SubjectApproachesWithoutTurns", {.subject_growth = 2.2, .frames = 80}},
    {"SubjectWalksAway", {.subject_growth = 0.45, .first_height = 150, .frames = 80}},
    {"SubjectWalksAcross", {.across = 220, .frames = 80}},
    {"ReturnsAtTwiceTheSize", {.turns = 1, .subject_growth = 2, .grows_unseen = true, .frames = 100}},
    {"ReturnsAtHalfTheSize",
     {.turns = 1, .subject_growth = 0.5, .grows_unseen = true, .first_height = 140, .frames = 100}},
};

class Scenarios : public testing::TestWithParam<std::tuple<std::string, int>> {};

TEST_P(Scenarios, FollowsTellsAbsenceAndFindsAgain) {
  const auto& [learner, scenario] = GetParam();
  if (learner == "neural" && !std::filesystem::exists(kStandardModels)) GTEST_SKIP() << "needs " << kStandardModels;
  const MadeWalk walk(kScenarios[scenario].walk);
  const Outcome outcome = outcome_of(walk, followed(walk, learner));
  EXPECT_GT(outcome.found, 0.75);
  EXPECT_LT(outcome.ghosts, 0.05);
  EXPECT_GT(outcome.last_overlap, 0.6);
}

std::string scenario_name(const testing::TestParamInfo<Scenarios::ParamType>& info) {
  return std::get<0>(info.param) + kScenarios[std::get<1>(info.param)].name;
}

INSTANTIATE_TEST_SUITE_P(EgoTracker, Scenarios,
                         testing::Combine(testing::Values("struck", "meem", "neural"),
                                          testing::Range<int>(0, kScenarios.size())),
                         scenario_name);

TEST(EgoTracker, WithItsSwitchesOffNeverTellsAbsence) {
  const MadeWalk walk({.turns = 1, .frames = 80});
  const auto results = followed(walk, "struck", {.gate = false, .scale = false, .steer = false});
  EXPECT_EQ(outcome_of(walk, results).ghosts, 1);
  for (const Followed& result : results) EXPECT_EQ(result.state, FollowState::learning);
}

TEST(EgoTracker, KeepsTheSizeWithoutScale) {
  const MadeWalk walk({.subject_growth = 1.5, .frames = 30});
  EXPECT_NEAR(followed(walk, "struck", {.scale = false}).back().box.height, walk.truth(0).height, 1e-6);
}

TEST(EgoTracker, LeavesTheModelAloneWhileTheTargetIsAbsent) {
  const auto results = followed(MadeWalk({.turns = 1, .frames = 80}), "struck");
  int absent = 0;
  for (int frame = 1; frame < results.size(); ++frame) {
    if (results[frame].state != FollowState::absent) continue;
    ++absent;
    EXPECT_EQ(results[frame].support_vectors, results[frame - 1].support_vectors);
    EXPECT_TRUE(results[frame].box.empty());
  }
  EXPECT_GT(absent, 20);
}

TEST(EgoTracker, FollowsBothWaysAndRepeatsItself) {
  const MadeWalk walk({.turns = 2, .subject_growth = 1.3});
  const auto results = followed(walk, "struck", {}, 75), again = followed(walk, "struck", {}, 75);
  EXPECT_GT(outcome_of(walk, results).found, 0.75);
  EXPECT_GT(iou(results.front().box, walk.truth(0)), 0.6);
  EXPECT_GT(outcome_of(walk, results).last_overlap, 0.6);
  EXPECT_TRUE(std::ranges::equal(results, again, {}, &Followed::box, &Followed::box));
}

TEST(EgoTracker, PassesOverADamagedFrame) {
  struct Damaged : MadeWalk {
    using MadeWalk::MadeWalk;
    Picture read(int frame, int side) const override {
      return frame == 5 ? throw Error("cut") : MadeWalk::read(frame, side);
    }
  };
  const Damaged walk({.frames = 10});
  const auto results = followed(walk, "struck");
  EXPECT_EQ(results[5].state, FollowState::absent);
  EXPECT_GT(iou(results[6].box, walk.truth(6)), 0.7);
}

TEST(EgoTracker, TakesThinTinyHugeAndHalfOutsideBoxes) {
  const MadeWalk walk({.turns = 1, .frames = 25});
  for (const Box box : {Box{5, 5, 500, 10}, Box{9, 9, 1, 1}, Box{90, 0, 1, 240}, kPicture, Box{-30, 100, 60, 60}}) {
    const auto results = follow_target(walk.recording(), walk, {0, box}, learner_named("struck", {}));
    EXPECT_EQ(results[0].box, intersection(box, kPicture));
    for (const Followed& result : results)
      EXPECT_NEAR(intersection(result.box, kPicture).area(), result.box.area(), 1e-6);
  }
}

// Scores nothing, and reports what it is told to.
struct Scripted : Learner {
  std::function<Place(int frame)> script;
  std::vector<WideSearch>* searches = nullptr;

  int long_side(cv::Size, const Box&) const override { return 0; }
  Thresholds thresholds(float) const override { return {0.5, 0.5, 0.5, 0.5}; }
  float start(const View&, const Box&) override { return 1; }
  Place search_near(const View& view, const Box&) override { return script(view.frame); }
  Place search_wide(const View& view, const WideSearch& search) override {
    searches->push_back(search);
    return script(view.frame);
  }
  void learn(const View&, const Place&) override {}
  int support_vectors() const override { return 0; }
};

std::vector<Followed> scripted(const MadeWalk& walk, const std::function<Place(int)>& script,
                               std::vector<WideSearch>& searches) {
  return follow_target(walk.recording(), walk, {0, walk.truth(0)}, [&] {
    auto learner = std::make_unique<Scripted>();
    learner->script = script;
    learner->searches = &searches;
    return learner;
  });
}

TEST(EgoTracker, LetsALearnerOverruleAndCorrect) {
  const Box box{100, 100, 30, 60};
  const std::vector<Place> places = {{},
                                     {.box = box, .score = 0, .present = true},
                                     {.box = box, .score = 1, .present = false},
                                     {.box = box, .score = 1, .present = false},
                                     {.box = box, .present = true, .corrections = {{1, {}}, {3, box}}}};
  std::vector<WideSearch> searches;
  const auto results = scripted(MadeWalk({.frames = 5}), [&](int frame) { return places[frame]; }, searches);
  EXPECT_EQ(results[1].state, FollowState::absent);
  EXPECT_EQ(results[2].state, FollowState::absent);
  EXPECT_EQ(results[3].box, box);
  EXPECT_EQ(results[4].state, FollowState::learning);
}

TEST(EgoTracker, CarriesALostBoxWithTheHeadAndBoundsEachSearch) {
  const MadeWalk walk({.turns = 2, .first_height = 30, .frames = 300});
  std::vector<WideSearch> searches;
  scripted(walk, [](int) { return Place{}; }, searches);
  ASSERT_EQ(searches.size(), 299);
  cv::Mat searched = cv::Mat::zeros(MadeWalk::kSize, CV_8U);
  for (int frame = 1; frame < 300; ++frame) {
    const auto& [expected, region, size, frames_lost, limit] = searches[frame - 1];
    EXPECT_NEAR(expected.centre().x, walk.truth(frame).centre().x, 12) << frame;
    EXPECT_LT(region.area(), 120 * size.area());
    searched(cv::Rect(cv::Rect2d(region.left, region.top, region.width, region.height)) &
             cv::Rect({}, MadeWalk::kSize)) = 1;
  }
  EXPECT_GT(cv::mean(searched)[0], 0.99);
}

}  // namespace
}  // namespace egotrack
