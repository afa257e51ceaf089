#include "egotrack/study/study_side_files.h"

#include <algorithm>

#include "egotrack/study/sql.h"
#include "egotrack/study/study_erasures.h"
#include "egotrack/study/study_frames.h"

namespace egotrack {

std::vector<double> played_times_of(const Study& study, RecordingId id, int first_frame) {
  return Sql(study.database(),
             "SELECT times_s FROM frames JOIN played_times ON frame = id WHERE recording = ? AND number = ?")
      .with(id, first_frame)
      .value<std::vector<double>>();
}

void save_played_times(Study& study, RecordingId id, int first_frame, std::span<const double> times_s) {
  Sql(study.database(), "REPLACE INTO played_times SELECT id, ? FROM frames WHERE recording = ? AND number = ?")
      .run(Blob::of(times_s), id, first_frame);
}

GazeReading gaze_reading_of(const Study& study, RecordingId id) {
  Sql row(study.database(), "SELECT gaze_stamp, gaze_notice FROM recordings WHERE id = ?");
  row.with(id).next_row();
  return {row.read<std::string>(), row.read<std::string>()};
}

Gaze gaze_of(const Study& study, RecordingId id) {
  const SQLite::Database& database = study.database();
  Gaze gaze;
  Sql rows(database, "SELECT number, points FROM frames JOIN gaze ON frame = id WHERE recording = ?");
  for (rows.with(id); rows.next_row();) {
    if (gaze.empty())
      gaze.resize(Sql(database, "SELECT count(*) FROM frames WHERE recording = ?").with(id).value<int>());
    const int frame = rows.read<int>();
    gaze.at(frame) = rows.read<std::vector<GazePoint>>();
  }
  return gaze;
}

void save_gaze(Study& study, RecordingId id, const Gaze& gaze, const GazeReading& reading) {
  SQLite::Database& database = study.database();
  const std::vector<std::int64_t> frames = frame_ids_of(database, id);
  const std::vector<int> withdrawn = withdrawn_frames(study, id);
  SQLite::Transaction transaction(database);
  Sql(database, "DELETE FROM gaze WHERE frame IN (SELECT id FROM frames WHERE recording = ?)").run(id);
  Sql insert(database, "INSERT INTO gaze VALUES (?, ?)");
  for (int frame = 0; frame < std::ssize(gaze); ++frame) {
    if (!gaze[frame].empty() && !std::ranges::binary_search(withdrawn, frame))
      insert.run(frames.at(frame), Blob::of(gaze[frame]));
  }
  Sql(database, "UPDATE recordings SET gaze_stamp = ?, gaze_notice = ? WHERE id = ?")
      .run(reading.stamp, reading.notice, id);
  transaction.commit();
}

}  // namespace egotrack
