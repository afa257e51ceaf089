#include "egotrack/study/study_found_turns.h"

#include "egotrack/study/sql.h"

namespace egotrack {

void note_found_turns(Study& study, RecordingId id, const std::map<int, int>& turns) {
  SQLite::Transaction transaction(study.database());
  Sql note(study.database(), "UPDATE frames SET found_turn = ? WHERE recording = ? AND number = ?");
  for (const auto [frame, turn] : turns) note.run(turn, id, frame);
  transaction.commit();
}

std::vector<int> frames_with_found_turn(const Study& study, RecordingId id) {
  return Sql(study.database(),
             "SELECT number FROM frames JOIN recordings ON recording = recordings.id "
             "WHERE recording = ? AND found_turn = turn AND given_turn IS NULL ORDER BY number")
      .with(id)
      .values<int>();
}

}  // namespace egotrack
