#include "egotrack/study/study_targets.h"

#include "egotrack/study/sql.h"
#include "egotrack/study/study_frames.h"

namespace egotrack {
namespace {

void track_again(SQLite::Database& database, RecordingId id) {
  Sql(database, "UPDATE recordings SET tracked = 0 WHERE id = ?").run(id);
  database.exec("UPDATE study SET linked = 0");
}

Sighting read_place(Sql& row, bool face) {
  Sighting sighting{.frame = row.read<int>()};
  (face ? sighting.face : sighting.body) = row.read<Box>();
  return sighting;
}

}  // namespace

std::vector<FollowedTarget> targets_of(const Study& study, RecordingId id) {
  std::vector<FollowedTarget> targets;
  Sql rows(study.database(),
           "SELECT targets.id, face, number, x, y, width, height, method FROM targets JOIN frames ON frame = frames.id "
           "WHERE recording = ? ORDER BY targets.id");
  Sql sightings(study.database(),
                "SELECT number, x, y, width, height, confidence FROM target_sightings JOIN frames ON frame = id "
                "WHERE target = ? ORDER BY number");
  for (rows.with(id); rows.next_row();) {
    sightings.with(rows.read<std::int64_t>());
    const bool face = rows.read<bool>();
    FollowedTarget target{.start = read_place(rows, face), .method = rows.read<std::string>()};
    while (sightings.next_row()) {
      Sighting& sighting = target.sightings.emplace_back(read_place(sightings, face));
      sighting.confidence = sightings.read<float>();
    }
    targets.push_back(std::move(target));
  }
  return targets;
}

void save_target(Study& study, RecordingId id, const FollowedTarget& target) {
  SQLite::Database& database = study.database();
  SQLite::Transaction transaction(database);
  const auto frame_ids = frame_ids_of(database, id);
  Sql(database, "REPLACE INTO targets (frame, x, y, width, height, face, method) VALUES (?, ?, ?, ?, ?, ?, ?)")
      .run(frame_ids.at(target.start.frame), target.start.box(), target.is_face(), target.method);
  const std::int64_t target_id = database.getLastInsertRowid();
  Sql insert(database,
             "INSERT INTO target_sightings (target, frame, x, y, width, height, confidence) "
             "VALUES (?, ?, ?, ?, ?, ?, ?)");
  for (const Sighting& sighting : target.sightings) {
    insert.run(target_id, frame_ids.at(sighting.frame), sighting.box(), sighting.confidence);
  }
  track_again(database, id);
  transaction.commit();
}

bool has_targets_only(const Study& study, RecordingId id) {
  return Sql(study.database(), "SELECT targets_only FROM recordings WHERE id = ?").with(id).value<bool>();
}

void set_targets_only(Study& study, RecordingId id, bool targets_only) {
  if (has_targets_only(study, id) == targets_only) return;
  SQLite::Database& database = study.database();
  SQLite::Transaction transaction(database);
  Sql(database, "UPDATE recordings SET targets_only = ? WHERE id = ?").run(targets_only, id);
  drop_observations(database, id);
  track_again(database, id);
  transaction.commit();
}

}  // namespace egotrack
