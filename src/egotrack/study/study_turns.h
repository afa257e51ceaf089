#pragma once

#include <cstdint>
#include <map>

namespace SQLite {
class Database;
}

namespace egotrack {

// Turns clockwise, with their frame, the boxes that outlast its observation: those of decisions, targets, past persons
// and forgotten ones. Call it before the frames get their new turns.
void turn_lasting_boxes(SQLite::Database& database, const std::map<std::int64_t, int>& turns_by_frame_id);

}  // namespace egotrack
