#include "egotrack/study/study_erasures.h"

#include <SQLiteCpp/Backup.h>

#include <algorithm>
#include <deque>
#include <format>
#include <ranges>

#include "egotrack/people/agreement.h"
#include "egotrack/study/sql.h"
#include "egotrack/study/study_cuts.h"
#include "egotrack/study/study_frames.h"

namespace egotrack {
namespace {

// Numbers are indices, so they must have no gaps. They pass through negative values, as no two may ever be equal.
void drop_empty_tracks(SQLite::Database& database) {
  if (database.exec("DELETE FROM tracks WHERE id NOT IN (SELECT track FROM sightings)") == 0) return;
  database.exec(R"sql(
    UPDATE tracks SET number = -place
      FROM (SELECT id, row_number() OVER (PARTITION BY recording ORDER BY number) AS place FROM tracks) AS ranked
      WHERE ranked.id = tracks.id;
    UPDATE tracks SET number = -1 - number)sql");
}

// `column` is that of the sightings which refers to the table. The items are in rising order.
void erase_detections(SQLite::Database& database, std::string_view table, std::string_view column,
                      const Erasure::Items& items, std::span<const std::int64_t> frames) {
  std::deque<Sql> steps;
  for (const std::string& text :
       {std::format("DELETE FROM {} WHERE frame = ?1 AND number = ?2", table),
        std::format("UPDATE {} SET number = -number WHERE frame = ?1 AND number > ?2", table),
        std::format("UPDATE {} SET number = -1 - number WHERE frame = ?1 AND number < -?2", table),
        std::format("UPDATE sightings SET {0} = {0} - 1 WHERE frame = ?1 AND {0} > ?2", column)}) {
    steps.emplace_back(database, text.c_str());
  }
  for (const auto& [frame, index] : std::views::reverse(items)) {
    for (Sql& step : steps) step.run(frames[frame], index);
  }
}

// Rows that hold a box for the user, or for numbering, outside the tracks.
void erase_other_boxes(SQLite::Database& database, std::span<const Sighting> places,
                       std::span<const std::int64_t> frames) {
  for (const auto& [table, box] : {std::pair{"past_sightings", "face_x, face_y, face_width, face_height"},
                                   {"target_sightings", "x, y, width, height"},
                                   {"targets", "x, y, width, height"}}) {
    Sql rows(database, std::format("SELECT rowid, {} FROM {} WHERE frame = ?", box, table).c_str());
    Sql remove(database, std::format("DELETE FROM {} WHERE rowid = ?", table).c_str());
    std::vector<std::int64_t> theirs;
    for (const Sighting& place : places) {
      for (rows.with(frames[place.frame]); rows.next_row();) {
        const auto row = rows.read<std::int64_t>();
        const auto seen = rows.read<Box>();
        const bool is_face = !place.face.empty() && agreement(place, {.face = seen}) > 0;
        if (is_face || (!place.body.empty() && agreement(place, {.body = seen}) > 0)) theirs.push_back(row);
      }
    }
    for (const std::int64_t row : theirs) remove.run(row);
  }
}

}  // namespace

std::vector<Forgotten> forgotten_people(const Study& study) {
  std::vector<Forgotten> all;
  for (Sql rows(study.database(), "SELECT id, first_newcomer, keeps_face, face FROM forgotten"); rows.next_row();) {
    all.push_back({rows.read<int>(), rows.read<int>(), rows.read<bool>(), rows.read<std::vector<float>>()});
  }
  return all;
}

std::vector<Sighting> places_of(const Study& study, const Forgotten& who, RecordingId id) {
  std::vector<Sighting> places;
  Sql rows(study.database(),
           "SELECT number, face_x, face_y, face_width, face_height, body_x, body_y, body_width, body_height "
           "FROM frames JOIN forgotten_places ON frame = id WHERE recording = ? AND who = ? ORDER BY number");
  for (rows.with(id, who.id); rows.next_row();) {
    places.push_back({.frame = rows.read<int>(), .face = rows.read<Box>(), .body = rows.read<Box>()});
  }
  return places;
}

void begin_forgetting(Study& study, int person, bool keeps_face, std::span<const int> decisions) {
  SQLite::Database& database = study.database();
  SQLite::Transaction transaction(database);
  Sql(database, "INSERT INTO forgotten (first_newcomer, keeps_face) SELECT next_person, ? FROM study").run(keeps_face);
  Sql(database,
      "INSERT INTO forgotten_places SELECT ?, frame, face_x, face_y, face_width, face_height, body_x, body_y, "
      "body_width, body_height FROM sightings JOIN tracks ON track = id WHERE person = ?")
      .run(database.getLastInsertRowid(), person);
  // What an unfinished recording holds cannot be searched for them. It is observed again when it is finished.
  const std::string unfinished =
      "SELECT frames.id FROM frames JOIN recordings ON recording = recordings.id WHERE NOT tracked";
  database.exec(dropping_observations(unfinished));
  database.exec(std::format("DELETE FROM shown_photos WHERE frame IN ({0}); DELETE FROM sightings WHERE frame IN ({0})",
                            unfinished));
  Sql(database, "DELETE FROM past_sightings WHERE person = ?").run(person);
  Sql(database, "DELETE FROM persons WHERE number = ?").run(person);
  Sql remove(database, "DELETE FROM decisions WHERE number = ?");
  for (const int number : decisions) remove.run(number);
  database.exec("UPDATE study SET linked = 0");
  transaction.commit();
}

void add_places(Study& study, const Forgotten& who, RecordingId id, std::span<const Sighting> places) {
  SQLite::Transaction transaction(study.database());
  const auto frames = frame_ids_of(study.database(), id);
  Sql insert(study.database(), "INSERT INTO forgotten_places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const Sighting& place : places) insert.run(who.id, frames.at(place.frame), place.face, place.body);
  transaction.commit();
}

void save_face(Study& study, const Forgotten& who) {
  Sql(study.database(), "UPDATE forgotten SET face = ? WHERE id = ?").run(Blob::of(who.face), who.id);
}

void undo_cuts(Study& study) {
  SQLite::Transaction transaction(study.database());
  write_cuts(study, {});
  study.database().exec("UPDATE study SET linked = 0");
  transaction.commit();
}

void erase(Study& study, RecordingId id, const Erasure& erasure, std::span<const Sighting> places) {
  SQLite::Database& database = study.database();
  SQLite::Transaction transaction(database);
  const auto frames = frame_ids_of(study.database(), id);
  const auto tracks =
      Sql(database, "SELECT id FROM tracks WHERE recording = ? ORDER BY number").with(id).values<std::int64_t>();
  const auto for_sightings = [&](const char* text, const Erasure::Items& items) {
    for (Sql step(database, text); const auto& [frame, track] : items) step.run(frames[frame], tracks[track]);
  };
  const auto for_detections = [&](const char* text, const Erasure::Items& items) {
    for (Sql step(database, text); const auto& [frame, index] : items) step.run(frames[frame], index);
  };
  for_sightings("DELETE FROM sightings WHERE frame = ? AND track = ?", erasure.sightings);
  for_sightings("UPDATE sightings SET jpeg = NULL WHERE frame = ? AND track = ?", erasure.sighting_pictures);
  for_detections("UPDATE faces SET jpeg = NULL WHERE frame = ? AND number = ?", erasure.face_pictures);
  for_detections("UPDATE bodies SET jpeg = NULL WHERE frame = ? AND number = ?", erasure.body_pictures);
  erase_detections(database, "faces", "face", erasure.faces, frames);
  erase_detections(database, "bodies", "body", erasure.bodies, frames);
  for (Sql step(database, "DELETE FROM shown_photos WHERE frame = ?"); const int frame : erasure.photos) {
    step.run(frames[frame]);
  }
  erase_other_boxes(database, places, frames);
  drop_empty_tracks(database);
  transaction.commit();
}

std::vector<int> withdrawn_frames(const Study& study, RecordingId id) {
  return Sql(study.database(),
             "SELECT number FROM frames JOIN observations ON frame = id WHERE recording = ? AND condition = ? ORDER BY "
             "number")
      .with(id, Condition::excluded)
      .values<int>();
}

void withdraw_frames(Study& study, RecordingId id, std::span<const int> frames) {
  SQLite::Database& database = study.database();
  const std::vector<int> marked = withdrawn_frames(study, id);
  if (std::ranges::equal(marked, frames)) return;

  const auto ids = frame_ids_of(study.database(), id);
  SQLite::Transaction transaction(database);
  write_cuts(study, {});
  if (!std::ranges::includes(frames, marked)) {
    Sql(database, "UPDATE recordings SET tracked = 0 WHERE id = ?").run(id);
    // So that the same `follow` is not taken for done.
    Sql(database, "UPDATE targets SET method = '' WHERE frame IN (SELECT id FROM frames WHERE recording = ?)").run(id);
    Sql(database, "UPDATE recordings SET gaze_stamp = '' WHERE id = ?").run(id);
  }
  for (Sql lift(database, "DELETE FROM observations WHERE frame = ?"); const int frame : marked) lift.run(ids[frame]);
  for (const char* table :
       {"observations", "sightings", "shown_photos", "past_sightings", "target_sightings", "codes", "gaze"}) {
    Sql remove(database, std::format("DELETE FROM {} WHERE frame = ?", table).c_str());
    for (const int frame : frames) remove.run(ids[frame]);
  }
  Sql mark(database, "INSERT INTO observations (frame, condition, width, height, embedded) VALUES (?, ?, 0, 0, 1)");
  for (const int frame : frames) mark.run(ids[frame], Condition::excluded);
  Sql(database,
      "UPDATE anchors SET (picture, face_x, face_y, face_width, face_height, body_x, body_y, body_width, body_height) "
      "= (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL) "
      "WHERE frame IN (SELECT frame FROM observations WHERE condition = ?)")
      .run(Condition::excluded);
  // A decision that has no box left can never apply again, and may hold a name.
  database.exec(
      "DELETE FROM decisions WHERE number IN (SELECT decision FROM sides JOIN anchors ON side = id "
      "GROUP BY decision HAVING count(coalesce(face_x, body_x)) = 0)");
  drop_empty_tracks(database);
  database.exec("UPDATE study SET linked = 0");
  transaction.commit();
}

void strip_database(Study& study) {
  SQLite::Database& database = study.database();
  SQLite::Transaction transaction(database);
  std::vector<std::string> model_paths = Sql(database, "SELECT path FROM model_files").values<std::string>();
  for (Sql shorten(database, "UPDATE model_files SET path = ? WHERE path = ?"); const std::string& path : model_paths) {
    shorten.run(std::filesystem::path(path).filename().string(), path);
  }
  // The slash, which no name holds, keeps the new names from meeting an old one.
  database.exec(R"sql(
    DELETE FROM recordings WHERE NOT tracked;
    UPDATE recordings SET name = '/' || id, source = NULL, folder = NULL, detections_path = NULL;
    UPDATE recordings SET name = 'recording-' || id, gaze_stamp = '', gaze_notice = '', given_zone = '';
    UPDATE frames SET file = NULL, file_modified_ns = NULL;
    UPDATE observations SET scene = NULL, damage = iif(damage != '', 'the file was damaged', NULL);
    UPDATE faces SET embedding = NULL, attire = NULL, jpeg = NULL;
    UPDATE bodies SET embedding = NULL, attire = NULL, jpeg = NULL;
    UPDATE sightings SET jpeg = NULL;
    UPDATE tracks SET cut_from = NULL;
    UPDATE persons SET name = NULL;
    DELETE FROM shown_photos;
    DELETE FROM decisions;
    UPDATE forgotten SET keeps_face = 0, face = NULL;
    DELETE FROM forgotten_places;
    DELETE FROM exclusions;
    UPDATE study SET stripped = 1, models_notice = NULL,
      models_name = iif(models_name IN ('standard', 'bundled'), models_name, 'from a folder'))sql");
  transaction.commit();
}

bool is_stripped(const Study& study) { return Sql(study.database(), "SELECT stripped FROM study").value<bool>(); }

void copy_database(const Study& from, Study& to) { SQLite::Backup(to.database(), from.database()).executeStep(); }

void compact(Study& study) {
  // The copy that it is rebuilt from must not land in a folder that others share.
  study.database().exec("PRAGMA temp_store = MEMORY; VACUUM");
}

}  // namespace egotrack
