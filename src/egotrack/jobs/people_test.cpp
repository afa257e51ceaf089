#include "egotrack/jobs/people.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "egotrack/jobs/made_study.h"

namespace egotrack {
namespace {

using enum DecisionKind;

class Editor : public testing::Test {
 protected:
  void SetUp() override { make_study(folder_, 2, 3, 8); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  const std::filesystem::path folder_ = testing::TempDir() + std::format("egotrack-editor-{}", ::getpid());
};

auto everything_in(const StudyEditor& study) {
  std::vector<std::tuple<int, TrackRef, int, std::string, std::string, bool, std::vector<MovedEnds>>> sightings;
  for (const auto& [number, tracks, thing, name, role, ends] : study.linking().persons) {
    for (const TrackRef ref : tracks) {
      for (const Sighting& sighting : study.analyses()[ref.recording].tracks[ref.track].sightings) {
        sightings.emplace_back(number, ref, sighting.frame, name, role, thing, ends);
      }
    }
  }
  return sightings;
}

TEST_F(Editor, LocksNobodyOutAndNoticesTheirEdits) {
  StudyEditor server(folder_);
  server.apply({.kind = name, .person = 1, .text = "Anna"});
  server.write_outputs();
  server.with_study([](Study& study) { study.save_settings({{"max-gap", "900"}}, false); });
  EXPECT_FALSE(server.refresh());

  StudyEditor(folder_).apply({.kind = name, .person = 1, .text = "Anne"});
  const auto revision = server.revision();
  EXPECT_THROW(server.apply({.kind = name, .person = 2, .text = "Ben"}), StaleEdit);
  EXPECT_GT(server.revision(), revision);
  EXPECT_EQ(server.person(1).name, "Anne");
  EXPECT_EQ(server.apply({.kind = name, .person = 2, .text = "Ben"}).number, 3);
}

TEST_F(Editor, HoldsWhatTheDatabaseHoldsAndLinkingAgainChangesNothing) {
  StudyEditor study(folder_);
  const Edit edits[] = {{.kind = split, .person = 2, .part = {{}, {{{0, 1}, 3}}}},
                        {.kind = not_a_person, .person = 1, .part = {{}, {{{0, 0}, 6}, {{0, 0}, 10}}}},
                        {.kind = split, .person = 1, .others = {3}, .part = {{}, {{{0, 0}, 0}}}},
                        {.kind = role, .person = 3, .text = "screen"},
                        {.kind = move_ends, .person = 4, .frames = {15, 30}},
                        {.kind = undo, .decision = 2},
                        {.kind = merge, .person = 2, .others = {9}}};
  for (const Edit& edit : edits) {
    study.apply(edit);
    const auto in_memory = everything_in(study);
    ASSERT_EQ(everything_in(StudyEditor(folder_)), in_memory);

    const std::filesystem::path copy = folder_ / "copy";
    std::filesystem::create_directory(copy);
    std::filesystem::copy(folder_ / "study.db", copy, std::filesystem::copy_options::overwrite_existing);
    {
      Study again = Study::open_to_write(copy);
      again.save_tracks(again.add_footage({.recording = {.name = "empty"}}), {}, {}, {});
      link_study(again);
    }
    ASSERT_EQ(everything_in(StudyEditor(copy)), in_memory);
  }
}

}  // namespace
}  // namespace egotrack
