#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "egotrack/study/sql.h"
#include "egotrack/study/study.h"

namespace egotrack {

// By frame number.
inline std::vector<std::int64_t> frame_ids_of(const SQLite::Database& database, RecordingId id) {
  return Sql(database, "SELECT id FROM frames WHERE recording = ? ORDER BY number").with(id).values<std::int64_t>();
}

// The statement that leaves these frames to be observed again. A withdrawn one stays withdrawn.
inline std::string dropping_observations(const std::string& frames) {
  return "DELETE FROM observations WHERE condition != " + std::to_string(static_cast<int>(Condition::excluded)) +
         " AND frame IN (" + frames + ")";
}

inline void drop_observations(const SQLite::Database& database, RecordingId id) {
  Sql(database, dropping_observations("SELECT id FROM frames WHERE recording = ?").c_str()).run(id);
}

}  // namespace egotrack
