#include "egotrack/study/study_cuts.h"

#include "egotrack/study/sql.h"

namespace egotrack {

// A piece is a row of its own among the tracks, so that whoever reads the study finds the tracks as decided.
void write_cuts(const Study& study, std::span<const Cut> cuts) {
  SQLite::Database& database = study.database();
  const std::vector<RecordingId> recordings = study.tracked_recordings();
  database.exec(R"sql(
    UPDATE sightings SET track = whole.id FROM tracks piece JOIN tracks whole
      ON whole.recording = piece.recording AND whole.number = piece.cut_from
      WHERE sightings.track = piece.id AND sightings.track IN (SELECT id FROM tracks WHERE cut_from NOT NULL);
    UPDATE tracks SET person = NULL WHERE (recording, number) IN (SELECT recording, cut_from FROM tracks);
    DELETE FROM tracks WHERE cut_from NOT NULL)sql");

  Sql find_track(database, "SELECT id FROM tracks WHERE recording = ? AND number = ?");
  Sql insert_piece(database,
                   "INSERT INTO tracks (recording, number, event, confidence, cut_from) "
                   "SELECT recording, ?, event, confidence, number FROM tracks WHERE id = ?");
  Sql move(database,
           "UPDATE sightings SET track = ? "
           "WHERE track = ? AND frame = (SELECT id FROM frames WHERE recording = ? AND number = ?)");
  for (const Cut& cut : cuts) {
    const RecordingId recording = recordings.at(cut.piece.recording);
    const auto whole = find_track.with(recording, cut.from).values<std::int64_t>().at(0);
    insert_piece.run(cut.piece.track, whole);
    const std::int64_t piece = database.getLastInsertRowid();
    for (const int frame : cut.frames) move.run(piece, whole, recording, frame);
  }
}

}  // namespace egotrack
