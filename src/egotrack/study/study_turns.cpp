#include "egotrack/study/study_turns.h"

#include <array>
#include <format>

#include "egotrack/core/turns.h"
#include "egotrack/study/sql.h"

namespace egotrack {
namespace {

// A table, and what its box's columns begin with.
constexpr std::array<std::pair<const char*, const char*>, 7> kLastingBoxes{{{"anchors", "face_"},
                                                                            {"anchors", "body_"},
                                                                            {"past_sightings", "face_"},
                                                                            {"forgotten_places", "face_"},
                                                                            {"forgotten_places", "body_"},
                                                                            {"targets", ""},
                                                                            {"target_sightings", ""}}};

}  // namespace

void turn_lasting_boxes(SQLite::Database& database, const std::map<std::int64_t, int>& turns_by_frame_id) {
  if (turns_by_frame_id.empty()) return;
  // Most frames of a video that was only followed were never observed, and all are of one size.
  Sql size(database,
           "SELECT unturned_width, unturned_height FROM frames WHERE id = ?1 AND unturned_width UNION ALL "
           "SELECT unturned_width, unturned_height FROM frames WHERE unturned_width AND "
           "(recording, file) = (SELECT recording, file FROM frames WHERE id = ?1) LIMIT 1");
  Sql is_sideways(database, "SELECT turn % 180 != 0 FROM frames WHERE id = ?");
  for (const auto& [table, box] : kLastingBoxes) {
    const std::string columns = std::format("{0}x, {0}y, {0}width, {0}height", box);
    std::vector<std::pair<std::int64_t, Box>> turned;
    Sql rows(database, std::format("SELECT frame, rowid, {} FROM {}", columns, table).c_str());
    while (rows.next_row()) {
      const auto turn = turns_by_frame_id.find(rows.read<std::int64_t>());
      if (turn == turns_by_frame_id.end() || !size.with(turn->first).next_row()) continue;
      auto width = size.read<double>(), height = size.read<double>();
      if (is_sideways.with(turn->first).value<bool>()) std::swap(width, height);
      const auto row = rows.read<std::int64_t>();
      turned.emplace_back(row, turned_box(rows.read<Box>(), width, height, turn->second));
    }
    Sql update(database, std::format("UPDATE {} SET ({}) = (?, ?, ?, ?) WHERE rowid = ?", table, columns).c_str());
    for (const auto& [row, place] : turned) update.run(place, row);
  }
}

}  // namespace egotrack
