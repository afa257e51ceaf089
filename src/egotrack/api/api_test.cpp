#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "egotrack/api/commands.h"
#include "egotrack/api/follower.h"
#include "egotrack/api/study.h"
#include "egotrack/follow/made_walks.h"
#include "egotrack/media/pictures.h"
#include "egotrack/media/video_writer.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

PixelView view_of(const cv::Mat& bgr) { return {bgr.data, bgr.cols, bgr.rows, bgr.step}; }

TEST(Follower, GivesWhatFollowingTheWholeVideoDoesThoughTheCallerReusesItsMemory) {
  const MadeWalk walk({.turns = 1, .subject_growth = 1.3, .frames = 50});
  const Recording recording = walk.recording();
  const auto whole = follow_target(recording, walk, {0, walk.truth(0)}, learner_named("struck", {}));

  cv::Mat buffer = walk.read(0, 0).bgr;
  api::Follower follower(view_of(buffer), walk.truth(0), {.learner = "struck"});
  for (int frame = 1; frame < std::ssize(whole); ++frame) {
    walk.read(frame, 0).bgr.copyTo(buffer);
    follower.update(view_of(buffer), recording.frames[frame].time_s);
  }

  const std::vector<Followed> history = follower.history();
  ASSERT_EQ(history.size(), whole.size());
  EXPECT_GT(std::ranges::count(whole, FollowState::absent, &Followed::state), 0);
  for (std::size_t frame = 0; frame < whole.size(); ++frame) {
    EXPECT_EQ(history[frame].box, whole[frame].box) << frame;
    EXPECT_EQ(history[frame].score, whole[frame].score) << frame;
  }
}

class Commands : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder_);
    write_video(video_, 20, MadeWalk::kRate, [&](int frame) { return walk_.read(frame, 0).bgr; });
  }
  void TearDown() override { fs::remove_all(folder_); }

  const MadeWalk walk_{{.across = 20, .frames = 20}};
  const fs::path folder_ = fs::path(testing::TempDir()) / ("egotrack-api-" + std::to_string(getpid()));
  const fs::path video_ = folder_ / "walk.mp4", study_ = folder_ / "study";
};

TEST_F(Commands, AFollowedTargetIsReadBackWhereItWalked) {
  const auto outcome = api::follow({.video = video_, .study = study_, .box = walk_.truth(0), .models = "bundled"});
  EXPECT_TRUE(fs::exists(outcome.page));

  const api::Study study = api::read_study(study_);
  ASSERT_EQ(study.people.size(), 1);
  EXPECT_EQ(study.people[0].number, outcome.person);
  const api::Encounter& encounter = study.people[0].encounters.at(0);
  EXPECT_EQ(study.recordings.at(encounter.recording).frames.size(), 20);
  EXPECT_NEAR(encounter.in_view_s.value(), 0.8, 1e-6);
  ASSERT_EQ(encounter.sightings.size(), 20);
  for (const Sighting& sighting : encounter.sightings) EXPECT_GT(iou(sighting.box(), walk_.truth(sighting.frame)), 0.7);
}

TEST_F(Commands, TheCamerasSettingsReachTheScanTheStudyAndItsEpochs) {
  const CameraOptions camera{.interval = "30s", .rotate = "180"};
  const Recording scanned = api::scan({.inputs = {video_}, .camera = camera}).recordings.at(0);
  EXPECT_NEAR(scanned.frames.back().time_s - scanned.frames.front().time_s, 19 * 30, 1e-3);
  EXPECT_EQ(scanned.frames.back().turn, 180);

  api::track({.inputs = {video_}, .study = study_, .models = "bundled", .camera = camera});
  EXPECT_EQ(api::read_study(study_).recordings.at(0).frames, scanned.frames);

  const fs::path tables = folder_ / "tables";
  const auto files =
      api::export_to({.studies = {study_}, .to = "tables", .output = tables, .tables = {"epochs"}, .epoch_s = 120});
  EXPECT_EQ(files.size(), 2);  // With the dictionary.
  std::ifstream epochs(tables / "epochs.csv");
  EXPECT_EQ(std::count(std::istreambuf_iterator<char>(epochs), {}, '\n'), 1 + 5);
}

TEST_F(Commands, RedactingListsABadFileAndGoesOn) {
  const fs::path photos = folder_ / "photos", safe = folder_ / "safe";
  fs::create_directory(photos);
  std::ofstream(photos / "good.jpg") << encode_jpeg(walk_.read(0, 0).bgr);
  std::ofstream(photos / "bad.jpg") << "no picture";
  const api::Outcome outcome = api::redact({.input = photos, .output = safe, .models = "bundled", .threads = 1});
  EXPECT_TRUE(fs::exists(safe / "good.jpg"));
  EXPECT_TRUE(fs::exists(outcome.page));
  ASSERT_EQ(outcome.failed.size(), 1);
  EXPECT_EQ(outcome.failed[0].file, "bad.jpg");
}

TEST_F(Commands, WrongRequestsAreRefusedBeforeAStudyIsMade) {
  EXPECT_THROW(api::track({.inputs = {video_}, .study = study_, .method = "best"}), UsageError);
  EXPECT_THROW(api::track({.inputs = {video_}, .study = study_, .settings = {{"max-gap", -1}}}), UsageError);
  EXPECT_THROW(api::track({.inputs = {video_}, .study = study_, .threads = -1}), UsageError);
  EXPECT_THROW(api::scan({}), UsageError);
  EXPECT_THROW(api::export_to({.to = "tables", .output = study_}), UsageError);
  EXPECT_THROW(api::read_study(study_), Error);
  EXPECT_FALSE(fs::exists(study_));
}

}  // namespace
}  // namespace egotrack
