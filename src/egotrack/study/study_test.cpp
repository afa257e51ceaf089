#include "egotrack/study/study.h"

#include <SQLiteCpp/Database.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/study/schema.h"
#include "egotrack/study/sql.h"
#include "egotrack/study/study_merge.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

Footage footage_of(const std::vector<std::string>& files) {
  Footage footage{.source = "/photos/day", .recording = {.name = "day", .folder = "/photos/day"}};
  for (const std::string& file : files) {
    footage.recording.frames.push_back({file, 30.0 * file[0], TimeSource::exif});
    footage.stamps.push_back({1000, 5});
  }
  return footage;
}

// Each frame's face lies at its own place, so that a frame can be told by it.
ObservedFrame frame_with_face(int frame, double left) {
  const Detection face{.box = {left, 2, 30, 40},
                       .score = 0.9F,
                       .landmarks = Landmarks{{{0.1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}}},
                       .embedding = {0.6F, 0.8F},
                       .quality = 0.7F,
                       .attire = {0.25F}};
  return {frame, {.width = 640, .height = 480, .scene = {1, 2, 3}, .faces = {face}}, true, {std::string("j\0pg", 4)}};
}

// A study of the photos b and c, with one person who is detected in b and filled in in c.
class StudyTest : public testing::Test {
 protected:
  void SetUp() override {
    fs::remove_all(folder);
    Study study = Study::open_to_write(folder);
    id = study.add_footage(footage_of({"b", "c"}));
    study.save_observations(id, std::vector{frame_with_face(0, 10), frame_with_face(1, 20)});
    const Track track{0, {{0, {10, 2, 30, 40}, 0.5F, 0}, {1, {100, 2, 30, 40}, 0.25F, {}}}, 0.75F};
    study.save_tracks(id, std::vector<Event>{{0, 2}}, {&track, 1}, {{{{0, 1}, "filled"}}, {{1, "photo"}}});
    study.save_linking({.persons = {{7, {{0, 0}}, true}}});
  }
  void TearDown() override { fs::remove_all(folder); }

  fs::path folder = fs::temp_directory_path() / ("egotrack-study-" + std::to_string(::getpid()));
  RecordingId id{};
};

TEST_F(StudyTest, GivesBackWhatItWasGiven) {
  const Study study = Study::open_to_read(folder);
  const auto [recording, observations, events, tracks] = study.analyses(Vectors::all).at(0);
  EXPECT_EQ(recording.frames, footage_of({"b", "c"}).recording.frames);
  EXPECT_EQ(events, (std::vector<Event>{{0, 2}}));

  const Observation given = frame_with_face(1, 20).observation;
  const auto fields = [](const Detection& d) {
    return std::tie(d.box, d.score, d.landmarks, d.embedding, d.quality, d.attire);
  };
  EXPECT_EQ(observations.at(1).scene, given.scene);
  EXPECT_TRUE(fields(observations.at(1).faces.at(0)) == fields(given.faces[0]));

  EXPECT_EQ(tracks.at(0).confidence, 0.75F);
  EXPECT_EQ(tracks.at(0).sightings.at(0).detection, 0);
  EXPECT_EQ(tracks.at(0).sightings.at(1).detection, std::nullopt);
  EXPECT_EQ(tracks.at(0).sightings.at(1).face, (Box{100, 2, 30, 40}));
  EXPECT_EQ(study.linking().persons.at(0).number, 7);
  EXPECT_TRUE(study.linking().persons.at(0).thing);
  EXPECT_EQ(study.next_person_number(), 8);

  EXPECT_EQ(study.face_picture(id, 0, 0), std::string("j\0pg", 4));
  EXPECT_EQ(study.face_picture(id, 0, 1), "filled");
  EXPECT_EQ(study.photo_picture(id, 0), "");
  EXPECT_EQ(study.photo_picture(id, 1), "photo");
}

TEST_F(StudyTest, LoadsOnlyTheVectorsAskedFor) {
  const Study study = Study::open_to_read(folder);
  EXPECT_TRUE(study.observations(id, Vectors::none).at(0).faces.at(0).embedding.empty());
  EXPECT_EQ(study.observations(id, Vectors::faces).at(0).faces.at(0).embedding.size(), 2);
  EXPECT_TRUE(study.observations(id, Vectors::faces).at(0).scene.empty());
}

TEST_F(StudyTest, ObservationsAndPersonsFollowAPhotoToItsNewNumber) {
  Study study = Study::open_to_write(folder);
  study.update_footage(id, footage_of({"a", "aa", "c"}));
  EXPECT_EQ(study.frames_to_observe(id, true), (std::vector{0, 1}));
  EXPECT_TRUE(study.tracked_recordings().empty());

  study.save_observations(id, std::vector{frame_with_face(0, 1), frame_with_face(1, 2)});
  study.save_tracks(id, std::vector<Event>{{0, 3}}, {}, {});
  EXPECT_EQ(study.observations(id, Vectors::none).at(2).faces.at(0).box.left, 20);
  const std::vector<PastSighting> past = study.past_sightings();
  ASSERT_EQ(past.size(), 1);
  EXPECT_EQ(std::tuple(past[0].person, past[0].frame, past[0].box.left), std::tuple(7, 2, 100));
}

TEST_F(StudyTest, KeepsAVideosBodiesMotionAndIdentities) {
  Footage video = footage_of({"walk.mp4", "walk.mp4"});
  video.recording.medium = Medium::video;
  ObservedFrame first = frame_with_face(0, 10), second{1, {.faces_sought = false, .motion = {1, 0.5, {3, 4}}}};
  std::swap(first.observation.faces, first.observation.bodies);
  first.body_pictures = {"body"};
  const Track track{.sightings = {{.frame = 0, .body = {1, 2, 3, 4}, .body_detection = 0}}, .identity = 5};
  Study study = Study::open_to_write(folder);
  const RecordingId walk = study.add_footage(video);
  study.save_observations(walk, std::vector{first, second});
  study.save_tracks(walk, std::vector<Event>{{0, 2}}, {&track, 1}, {});
  video.source = "/moved";
  study.update_footage(walk, video);

  const auto [recording, observations, events, tracks] = study.analyses(Vectors::all).at(1);
  EXPECT_EQ(recording.medium, Medium::video);
  EXPECT_EQ(observations.at(0).bodies.at(0).embedding, first.observation.bodies[0].embedding);
  EXPECT_EQ(observations.at(1).motion, second.observation.motion);
  EXPECT_FALSE(observations.at(1).faces_sought);
  EXPECT_EQ(tracks.at(0).identity, 5);
  EXPECT_TRUE(tracks.at(0).sightings.at(0).face.empty());
  EXPECT_EQ(tracks.at(0).sightings.at(0).body, (Box{1, 2, 3, 4}));
  EXPECT_EQ(study.face_picture(walk, 0, 0), "body");
}

TEST_F(StudyTest, AStudyOfTheFirstFormatOpensWhole) {
  fs::remove(folder / "study.db");
  SQLite::Database((folder / "study.db").string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec(std::string(schema_steps().front()) + "PRAGMA application_id = " + std::to_string(kApplicationId) + R"sql(;
        PRAGMA user_version = 1;
        UPDATE study SET linked = 1, next_person = 8;
        INSERT INTO recordings (id, name, dated, tracked) VALUES (1, 'day', 1, 1);
        INSERT INTO frames VALUES (4, 1, 0, 30, 0, 'b', 1000, 5);
        INSERT INTO observations VALUES (4, 0, NULL, 640, 480, 1, x'0000803f');
        INSERT INTO faces VALUES (4, 0, 10, 2, 30, 40, 0.5, 0.25, NULL, x'0000803f', NULL, x'41');
        INSERT INTO events VALUES (1, 0, 0, 1);
        INSERT INTO shown_photos VALUES (4, x'42');
        INSERT INTO persons VALUES (7, 0);
        INSERT INTO tracks VALUES (9, 1, 0, 0, 0.75, 7);
        INSERT INTO sightings VALUES (9, 4, 0.5, 10, 2, 30, 40, 0, NULL);
        INSERT INTO past_sightings VALUES (4, 7, 10, 2, 30, 40))sql");

  const Study study = Study::open_to_read(folder);
  const auto [recording, observations, events, tracks] = study.analyses(Vectors::all).at(0);
  EXPECT_EQ(recording.medium, Medium::photos);
  EXPECT_EQ(recording.frames, (std::vector<Frame>{{"b", 30, TimeSource::exif}}));
  EXPECT_TRUE(observations.at(0).faces_sought);
  EXPECT_EQ(observations.at(0).faces.at(0).embedding, std::vector{1.0F});
  EXPECT_EQ(tracks.at(0).sightings.at(0).face, (Box{10, 2, 30, 40}));
  EXPECT_TRUE(tracks.at(0).sightings.at(0).body.empty());
  EXPECT_EQ(study.linking().persons.at(0).number, 7);
  EXPECT_EQ(study.past_sightings().size(), 1);
  EXPECT_EQ(study.face_picture(id, 0, 0) + study.photo_picture(id, 0), "AB");
  EXPECT_TRUE(study.frames_to_observe(id, true).empty());
}

TEST_F(StudyTest, AnUnfinishedStudyIsNotRead) {
  Study::open_to_write(folder).save_settings({{"reach", "3"}}, true);
  EXPECT_THROW(Study::open_to_read(folder), Error);
}

TEST_F(StudyTest, AFailedChangeLeavesNothingBehind) {
  Study study = Study::open_to_write(folder);
  const Track beyond_the_end{0, {{9, {1, 2, 3, 4}}}};
  EXPECT_ANY_THROW(study.save_tracks(id, {}, {&beyond_the_end, 1}, {}));
  EXPECT_TRUE(study.linked());
  EXPECT_EQ(study.analyses().at(0).tracks.at(0).sightings.size(), 2);
}

TEST_F(StudyTest, EveryTableTravelsWithARecordingOrIsKnownToStay) {
  const Study study = Study::open_to_read(folder);
  std::set<std::string> accounted = {"study",      "model_files", "settings",  "sqlite_sequence",  "recordings",
                                     "frames",     "persons",     "decisions", "suggestions",      "past_sightings",
                                     "moved_ends", "sides",       "anchors",   "forgotten_places", "forgotten",
                                     "exclusions", "codes"};
  for (const std::string& table : carried_tables(study)) EXPECT_TRUE(accounted.insert(table).second) << table;
  const auto all = Sql(study.database(), "SELECT name FROM sqlite_schema WHERE type = 'table'").values<std::string>();
  EXPECT_EQ(accounted, std::set(all.begin(), all.end()));
}

TEST_F(StudyTest, CopiesARecordingOntoOtherIdsWithTablesAndColumnsThatAreYetToCome) {
  const char* const later =
      "CREATE TABLE notes (frame INTEGER REFERENCES frames, note TEXT); ALTER TABLE frames ADD lux REAL";
  const Study from = Study::open_to_write(folder);
  from.database().exec(later);
  from.database().exec("INSERT INTO notes SELECT id, file FROM frames; UPDATE frames SET lux = 0.5");
  Study to = Study::open_to_write(folder / "other");
  to.database().exec(later);
  to.add_footage(footage_of({"x", "y", "z"}));
  const RecordingId copy = to.add_footage(from.footage(id));

  copy_recording(from, id, to, copy);
  copy_recording(from, id, to, copy);
  EXPECT_EQ(to.tracked_recordings(), std::vector{copy});
  EXPECT_EQ(to.recordings().back().name, "day-2");
  EXPECT_EQ(to.observations(copy, Vectors::all).at(1).faces.at(0).box.left, 20);
  EXPECT_EQ(to.face_picture(copy, 0, 0), std::string("j\0pg", 4));
  EXPECT_EQ(to.face_picture(copy, 0, 1), "filled");
  EXPECT_EQ(Sql(to.database(), "SELECT file || note || lux FROM notes JOIN frames ON frame = id").values<std::string>(),
            (std::vector<std::string>{"bb0.5", "cc0.5"}));
}

}  // namespace
}  // namespace egotrack
