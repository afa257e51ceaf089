#include "egotrack/people/looking.h"

#include <gtest/gtest.h>

namespace egotrack {
namespace {

// Two frames of 1000x500, in which the margin is 15 pixels.
struct Watched {
  Analysis analysis{{.frames = {{}, {}}}, {2, {.width = 1000, .height = 500}}};
  std::vector<Person> persons;

  void add(const Box& face, const Box& body, bool thing = false) {
    const int index = static_cast<int>(persons.size());
    analysis.tracks.push_back({.sightings = {{.frame = 0, .face = face, .body = body}}});
    persons.push_back({.number = index + 1, .tracks = {{0, index}}, .thing = thing});
  }

  Looking with(const Gaze& gaze) const {
    return {{&analysis, 1}, persons, [&](int /*recording*/) { return gaze; }};
  }

  // Who gets one second of gaze, such as "2 face".
  std::string target(float x, float y) const {
    const Looking looking = with({{{x, y, 1}}, {}});
    std::string found;
    for (const Person& person : persons) {
      const Looks looks = looking.at(person.number, 0, {0, 2}).value();
      if (looks.at_person_s > 0) found += std::to_string(person.number) + (looks.at_face_s > 0 ? " face" : "");
    }
    return found;
  }
};

TEST(Looking, AMomentGoesToOnePersonAndFacesComeFirst) {
  Watched scene;
  scene.add({200, 100, 50, 50}, {100, 80, 300, 400});
  scene.add({340, 200, 20, 20}, {300, 190, 200, 200});
  scene.add({150, 300, 40, 40}, {}, true);
  scene.add({800, 100, 40, 40}, {}, true);
  EXPECT_EQ(scene.target(0.225, 0.25), "1 face");
  EXPECT_EQ(scene.target(0.264, 0.25), "1 face");
  EXPECT_EQ(scene.target(0.266, 0.25), "1");
  EXPECT_EQ(scene.target(0.326, 0.42), "2 face");
  EXPECT_EQ(scene.target(0.31, 0.6), "1");
  EXPECT_EQ(scene.target(0.34, 0.6), "2");
  EXPECT_EQ(scene.target(0.17, 0.64), "1");
  EXPECT_EQ(scene.target(0.82, 0.24), "4 face");
  EXPECT_EQ(scene.target(0.516, 0.6), "");
}

TEST(Looking, GazeTurnsWithItsFrame) {
  Watched scene;
  scene.add({180, 30, 40, 40}, {});  // At 0.2 of the width and 0.1 of the height.
  for (const auto& [turn, x, y] : {std::tuple{0, 0.2, 0.1}, {90, 0.1, 0.8}, {180, 0.8, 0.9}, {270, 0.9, 0.2}}) {
    scene.analysis.recording.frames[0].turn = turn;
    EXPECT_EQ(scene.target(x, y), "1 face") << turn;
    EXPECT_EQ(scene.target(1 - x, 1 - y), "") << turn;
  }
}

TEST(Looking, MissingGazeIsNotZero) {
  Watched scene;
  scene.add({0, 0, 100, 100}, {});
  EXPECT_FALSE(scene.with({}).has_gaze());
  EXPECT_FALSE(scene.with({}).at(1, 0, {0, 2}));

  const Gaze gaze{{}, {{0.05, 0.1, 0.25}}};
  EXPECT_FALSE(scene.with(gaze).at(1, 0, {0, 1}));
  EXPECT_EQ(scene.with(gaze).at(1, 0, {0, 2}).value().at_person_s, 0);
  EXPECT_EQ(scene.with(gaze).valid_s(0, {0, 2}), 0.25);
  scene.analysis.observations[1].condition = Condition::unusable;
  EXPECT_FALSE(scene.with(gaze).valid_s(0, {0, 2}));
}

}  // namespace
}  // namespace egotrack
