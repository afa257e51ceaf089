#include "egotrack/follow/neural.h"

#include <gtest/gtest.h>

#include <map>
#include <opencv2/core.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/follow/ego_tracker.h"
#include "egotrack/follow/made_walks.h"
#include "egotrack/follow/neural_belief.h"
#include "egotrack/follow/neural_memory.h"
#include "egotrack/follow/neural_pictures.h"
#include "egotrack/follow/neural_trail.h"
#include "egotrack/media/video.h"
#include "egotrack/models/model_files.h"
#include "egotrack/models/model_store.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

const fs::path kModels = "../shared/models";

// Made embeddings: a part that all share, one of the person's own, and noise.
class Crowd {
 public:
  explicit Crowd(double shared) : shared_(shared) {}

  Look look_of(int person, double noise = 0.4) {
    Look look;
    const cv::Mat sum = shared_ * direction(1000) + direction(person) + noise * direction(++next_);
    cv::normalize(sum, look.clothes);
    return look;
  }

  static cv::Mat direction(int seed) {
    cv::Mat values(1, 512, CV_32F);
    cv::RNG(seed * 7919 + 1).fill(values, cv::RNG::NORMAL, 0, 1 / std::sqrt(512.0));
    return values;
  }

  TargetMemory memory_of(int target) {
    TargetMemory memory;
    for (int second = 0; second < 20; ++second) {
      memory.remember(look_of(target), second);
      memory.remember_stranger(look_of(100 + second % 5));
    }
    return memory;
  }

 private:
  double shared_;
  int next_ = 2000;
};

TEST(TargetMemory, ScoresAlikeWhateverTheCosineOfTwoStrangers) {
  for (const double shared : {0.3, 1.0, 1.8}) {  // Cosines of about 0.1, 0.5 and 0.75.
    Crowd crowd(shared);
    const TargetMemory memory = crowd.memory_of(1);
    EXPECT_GT(memory.likeness(crowd.look_of(1)), 0.9) << shared;
    const double unknown = memory.likeness(crowd.look_of(2)), known = memory.likeness(crowd.look_of(101));
    EXPECT_LT(unknown, 0) << shared;
    EXPECT_LT(known, unknown - 1) << shared;
  }
}

TEST(TargetMemory, LetsAClearFaceOverruleTheClothesAndIgnoresABlurredOne) {
  Crowd crowd(1);
  TargetMemory memory = crowd.memory_of(1);
  const auto with_face = [&](int clothes, int face, float quality) {
    return Look{{}, crowd.look_of(clothes).clothes, Crowd::direction(face + 50), quality};
  };
  memory.remember(with_face(1, 1, 1), 30);
  EXPECT_GT(memory.likeness(with_face(2, 1, 1)), 0.9);
  EXPECT_LT(memory.likeness(with_face(1, 2, 1)), 0);
  EXPECT_LT(memory.likeness(with_face(2, 1, 0.5)), 0.35);
  EXPECT_GT(memory.likeness(with_face(1, 2, 0.5)), 0.9);
}

TEST(Gallery, StaysBoundedAndKeepsTheFirstAndTheRareViews) {
  Crowd crowd(0);
  Gallery gallery(8);
  const Look first = crowd.look_of(1), rare = crowd.look_of(2);
  for (int i = 0; i < 100; ++i) gallery.add((i == 0 ? first : i == 3 ? rare : crowd.look_of(1)).clothes, i);
  EXPECT_EQ(gallery.size(), 8);
  EXPECT_NEAR(gallery.nearest(first.clothes), 1, 1e-5);
  EXPECT_NEAR(gallery.nearest(rare.clothes), 1, 1e-5);
}

Belief::Verdict verdict_at(Belief& belief, double time_s, double likeness, bool crowded = false) {
  belief.advance(time_s);
  return belief.judge({.confidence = 0.8F,
                       .detected = Detection{.score = 0.9F},
                       .own = {.likeness = likeness},
                       .crowded = crowded,
                       .whole = true});
}

TEST(Belief, HoldsADoubtForASecondAndAStrangerNotAtAll) {
  Belief belief(true);
  EXPECT_EQ(verdict_at(belief, 1, 0.9), Belief::Verdict::instructive);
  EXPECT_EQ(verdict_at(belief, 1.2, 0.1), Belief::Verdict::lost);
  EXPECT_EQ(verdict_at(belief, 1.9, 0.25), Belief::Verdict::doubted);
  EXPECT_EQ(verdict_at(belief, 2.1, 0.25), Belief::Verdict::lost);
}

TEST(Belief, TrustsASmoothPathOverTheMemoryOnlyInTheFirstSecond) {
  Belief belief(true);
  EXPECT_EQ(verdict_at(belief, 0.2, -0.5), Belief::Verdict::doubted);
  EXPECT_EQ(verdict_at(belief, 0.4, 0.1), Belief::Verdict::instructive);
  EXPECT_EQ(verdict_at(belief, 1.1, 0.1), Belief::Verdict::lost);
}

TEST(Belief, IsUnsettledAfterACrossingUntilTheTargetIsCertain) {
  Belief belief(true);
  EXPECT_EQ(verdict_at(belief, 1, 0.7, true), Belief::Verdict::confirmed);
  verdict_at(belief, 1.5, 0.7);
  EXPECT_FALSE(belief.settled());
  verdict_at(belief, 2, 0.9);
  EXPECT_TRUE(belief.settled());
}

// Ten frames a second, in which the camera pans by `pan` pixels a frame. The target is seen in frames 0 to 2.
Trail trail_of(int frames, double pan) {
  Trail trail;
  for (int frame = 0; frame < frames; ++frame) {
    trail.add({frame, frame / 10.0, {cv::Mat(4, 4, CV_8UC3), {400, 400}}, {.shift = {pan, 0}}});
    if (frame <= 2) trail.set({100 + pan * frame, 100, 40, 80}, 1);
  }
  return trail;
}

std::map<int, std::optional<Box>> corrections_of(Trail& trail) {
  std::map<int, std::optional<Box>> by_frame;
  for (const Correction& one : trail.take_corrections()) by_frame[one.frame] = one.box;
  return by_frame;
}

const Trail::Follow kStandsStill = [](const View&, const Box& expected) { return expected; };

TEST(Trail, RetracesAFindWithTheCameraUntilItJoinsTheTarget) {
  Trail trail = trail_of(10, 5);
  EXPECT_DOUBLE_EQ(trail.fill_in(trail.retrace({145, 100, 40, 80}, 0.7, kStandsStill).value()), 0.3);
  const auto corrections = corrections_of(trail);
  ASSERT_EQ(corrections.size(), 6);
  for (const auto& [frame, box] : corrections) EXPECT_EQ(box, (Box{100.0 + 5 * frame, 100, 40, 80}));
}

TEST(Trail, RefusesAFindThatStoodBesideABetterLikeness) {
  const Trail trail = trail_of(10, 0);
  EXPECT_FALSE(trail.retrace({300, 100, 40, 80}, 0.9, kStandsStill));
  EXPECT_EQ(trail.retrace({300, 100, 40, 80}, 1.3, kStandsStill).value().size(), 10);
}

TEST(Trail, BridgesOnlyAShortGapWithinThePicture) {
  const auto bridged = [](int frames, double pan) {
    Trail trail = trail_of(frames, pan);
    trail.fill_in({{100 + pan * (frames - 1), 100, 40, 80}});
    return corrections_of(trail).size();
  };
  EXPECT_EQ(bridged(10, 0), 6);
  EXPECT_EQ(bridged(30, 0), 0);
  EXPECT_EQ(bridged(10, -20), 0);
}

TEST(Trail, TakesBackWhatStrayedFromTheLastSureBox) {
  Trail trail = trail_of(3, 0);
  for (int frame = 3; frame < 7; ++frame) {
    trail.add({frame, frame / 10.0, {cv::Mat(4, 4, CV_8UC3), {400, 400}}});
    trail.set({frame == 3 ? 102.0 : 200.0, 100, 40, 80});
  }
  trail.take_back_strays();
  EXPECT_EQ(corrections_of(trail), (std::map<int, std::optional<Box>>{{4, {}}, {5, {}}}));
}

TEST(NeuralPictures, WhitensDimColouredLightAndLeavesTheOriginalAlone) {
  const Picture orange{cv::Mat(30, 40, CV_8UC3, cv::Scalar(40, 80, 200)), {40, 30}};
  EXPECT_EQ(well_exposed(orange).bgr.at<cv::Vec3b>(9, 9), cv::Vec3b(160, 160, 200));
  EXPECT_EQ(orange.bgr.at<cv::Vec3b>(9, 9), cv::Vec3b(40, 80, 200));
}

TEST(NeuralPictures, ExtendsABoxOnlyWhereTheEdgeCutsIt) {
  const Picture picture{{}, {400, 300}};
  const Box inside{50, 50, 30, 100}, cut = uncut({0, 50, 30, 100}, {-25, 50, 60, 100}, picture);
  EXPECT_EQ(uncut(inside, {35, 50, 60, 100}, picture), inside);
  EXPECT_DOUBLE_EQ(cut.right(), 30);
  EXPECT_NEAR(cut.width, 60, 3);
}

TEST(Neural, NamesTheNetworksThatASetLacks) {
  try {
    make_neural({.models = [] { return ModelSet{.name = "bundled"}; }});
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find(kVittrackFile), std::string::npos);
  }
}

class NeuralOnAWalk : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(kModels)) GTEST_SKIP() << "needs " << kModels;
  }

  static std::vector<Followed> followed(const MadeWalk& walk, const Box& box, const FollowOptions& options = {}) {
    static const ModelSet models = open_models(kModels);
    return follow_target(walk.recording(), walk, {0, box}, learner_named("neural", {[] { return models; }}), options);
  }
};

TEST_F(NeuralOnAWalk, ObeysTheGateAndScaleSwitches) {
  const MadeWalk walk({.turns = 1, .subject_growth = 1.5, .frames = 60});
  const auto absences = [](const auto& results) {
    return std::ranges::count(results, FollowState::absent, &Followed::state);
  };
  const auto fixed = followed(walk, walk.truth(0), {.scale = false});
  EXPECT_GT(absences(fixed), 10);
  EXPECT_NEAR(fixed.back().box.height, walk.truth(0).height, 1e-6);
  EXPECT_EQ(absences(followed(walk, walk.truth(0), {.gate = false})), 0);
}

TEST_F(NeuralOnAWalk, TakesThinTinyAndHugeBoxes) {
  const MadeWalk walk({.turns = 1, .frames = 20});
  const Box picture = Box::whole(MadeWalk::kSize.width, MadeWalk::kSize.height);
  for (const Box box : {Box{5, 5, 500, 10}, Box{9, 9, 1, 1}, Box{90, 0, 1, 240}, picture}) {
    const auto results = followed(walk, box);
    EXPECT_EQ(results[0].box, intersection(box, picture));
    for (const Followed& result : results)
      EXPECT_NEAR(intersection(result.box, picture).area(), result.box.area(), 1e-6);
  }
}

// The parameter is the folder that the body embedder comes from. The two hold different weights.
class TwoMenDressedAlike : public testing::TestWithParam<std::string> {};

TEST_P(TwoMenDressedAlike, AreNotSwapped) {
  const fs::path video = "../shared/data/video/ego-robot-follow/video.mp4";
  if (!fs::exists(kModels) || !fs::exists(video)) GTEST_SKIP() << "needs " << kModels << " and " << video;
  ModelSet models = open_models(kModels);
  for (ModelFile& file : models.files)
    if (file.path.filename() == kOsnetFile) file.path = kModels / GetParam() / kOsnetFile;
  const Recording recording = scan_video(video);
  const auto results = follow_target(recording, *open_frames(recording), {0, {306, 115, 47, 185}},
                                     learner_named("neural", {.models = [&] { return models; }}));

  // Model-labelled: the middle of the man in the T-shirt, each time that the two have parted.
  const std::map<int, double> middles{{92, 267},  {112, 430}, {148, 376}, {200, 366},
                                      {224, 274}, {288, 404}, {308, 320}};
  for (const auto& [frame, x] : middles) EXPECT_NEAR(results[frame].box.centre().x, x, 25) << frame;
  for (int frame = 256; frame <= 270; ++frame) EXPECT_EQ(results[frame].state, FollowState::absent) << frame;
}

INSTANTIATE_TEST_SUITE_P(Neural, TwoMenDressedAlike, testing::Values(".", "other"));

}  // namespace
}  // namespace egotrack
