#include "egotrack/study/study_merge.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <stdexcept>
#include <unordered_map>

#include "egotrack/study/sql.h"
#include "egotrack/study/study_frames.h"

namespace egotrack {
namespace {

// The id that each row has in the other study.
using NewIds = std::unordered_map<std::int64_t, std::int64_t>;

struct CopiedColumn {
  std::string name;
  std::string parent;  // The table that it refers to, if any.
};

// All but `id`, which each study gives for itself.
std::vector<CopiedColumn> copied_columns(const SQLite::Database& database, const std::string& table) {
  std::vector<CopiedColumn> columns;
  Sql rows(database,
           "SELECT name, \"table\" FROM pragma_table_info(?1) LEFT JOIN pragma_foreign_key_list(?1) ON name = \"from\" "
           "WHERE name != 'id' ORDER BY cid");
  for (rows.with(table); rows.next_row();) columns.push_back({rows.read<std::string>(), rows.read<std::string>()});
  return columns;
}

// "a, b, c" and "?, ?, ?".
std::pair<std::string, std::string> names_and_parameters(std::span<const CopiedColumn> columns) {
  std::string names, parameters;
  for (const CopiedColumn& column : columns) {
    names += std::format("{}\"{}\"", names.empty() ? "" : ", ", column.name);
    parameters += parameters.empty() ? "?" : ", ?";
  }
  return {names, parameters};
}

// The condition that picks a table's rows of one recording.
std::string rows_of_recording(std::span<const CopiedColumn> columns, RecordingId id) {
  std::string own = std::format("recording = {}", static_cast<int>(id));
  if (std::ranges::count(columns, "recording", &CopiedColumn::name) > 0) return own;
  return std::format("frame IN (SELECT id FROM frames WHERE {})", own);
}

void bind_as_it_is(SQLite::Statement& statement, int parameter, const SQLite::Column& value) {
  if (value.isInteger()) return statement.bind(parameter, value.getInt64());
  if (value.isFloat()) return statement.bind(parameter, value.getDouble());
  if (value.isText()) return statement.bind(parameter, value.getString());
  if (value.isBlob()) return statement.bind(parameter, value.getBlob(), value.getBytes());
  statement.bind(parameter);
}

class RecordingCopier {
 public:
  RecordingCopier(const Study& from, RecordingId original, const Study& to, RecordingId copy)
      : from_(from.database()), to_(to.database()), original_(original), copy_(copy) {
    new_ids_["recordings"][static_cast<int>(original)] = static_cast<int>(copy);
    const auto old_frames = frame_ids_of(from_, original), new_frames = frame_ids_of(to_, copy);
    if (old_frames.size() != new_frames.size()) throw std::invalid_argument("the two recordings have other frames");
    for (std::size_t number = 0; number < old_frames.size(); ++number) {
      new_ids_["frames"][old_frames[number]] = new_frames[number];
    }
  }

  // For the rows that other rows point at, and which so must stay.
  void overwrite(const std::string& table, const char* key) {
    std::vector<CopiedColumn> columns = copied_columns(from_, table);
    std::erase_if(columns, [](const CopiedColumn& column) { return column.name == "name"; });
    const auto [names, parameters] = names_and_parameters(columns);
    SQLite::Statement rows(
        from_, std::format("SELECT {}, id FROM {} WHERE {} = {}", names, table, key, static_cast<int>(original_)));
    SQLite::Statement update(to_, std::format("UPDATE {} SET ({}) = ({}) WHERE id = ?", table, names, parameters));
    const int last = std::ssize(columns);
    while (rows.executeStep()) {
      bind_row(update, rows, columns);
      update.bind(last + 1, new_ids_.at(table).at(rows.getColumn(last).getInt64()));
      update.exec();
    }
  }

  void clear(const std::string& table) {
    to_.exec(std::format("DELETE FROM {} WHERE {}", table, rows_of_recording(copied_columns(to_, table), copy_)));
  }

  void fill(const std::string& table) {
    const std::vector<CopiedColumn> columns = copied_columns(from_, table);
    const auto [names, parameters] = names_and_parameters(columns);
    // Only the ids are sorted. Whole rows would spill faces into a temporary file.
    SQLite::Statement rows(
        from_, std::format("SELECT {0}, rowid FROM {1} WHERE rowid IN (SELECT rowid FROM {1} WHERE {2}) ORDER BY rowid",
                           names, table, rows_of_recording(columns, original_)));
    SQLite::Statement insert(to_, std::format("INSERT INTO {} ({}) VALUES ({})", table, names, parameters));
    NewIds& ids = new_ids_[table];
    while (rows.executeStep()) {
      bind_row(insert, rows, columns);
      insert.exec();
      ids[rows.getColumn(std::ssize(columns)).getInt64()] = to_.getLastInsertRowid();
    }
  }

 private:
  void bind_row(SQLite::Statement& statement, const SQLite::Statement& row, std::span<const CopiedColumn> columns) {
    statement.reset();
    for (int index = 0; index < std::ssize(columns); ++index) {
      const SQLite::Column value = row.getColumn(index);
      if (columns[index].parent.empty() || value.isNull()) {
        bind_as_it_is(statement, index + 1, value);
      } else if (const auto ids = new_ids_.find(columns[index].parent); ids != new_ids_.end()) {
        statement.bind(index + 1, ids->second.at(value.getInt64()));
      } else {
        statement.bind(index + 1);  // Its parent, such as a person, stays behind.
      }
    }
  }

  const SQLite::Database& from_;
  SQLite::Database& to_;
  RecordingId original_, copy_;
  std::map<std::string, NewIds> new_ids_;  // By table.
};

}  // namespace

std::vector<std::string> carried_tables(const Study& study) {
  return Sql(study.database(), R"sql(
    SELECT name FROM sqlite_schema WHERE type = 'table'
      AND EXISTS (SELECT 1 FROM pragma_foreign_key_list(name) WHERE "from" IN ('recording', 'frame'))
      AND name NOT IN ('frames', 'past_sightings', 'moved_ends', 'forgotten_places', 'codes')
    ORDER BY rowid)sql")
      .values<std::string>();
}

void copy_recording(const Study& from, RecordingId original, Study& to, RecordingId copy) {
  SQLite::Transaction transaction(to.database());
  RecordingCopier copier(from, original, to, copy);
  const std::vector<std::string> tables = carried_tables(to);
  for (const std::string& table : std::views::reverse(tables)) copier.clear(table);
  copier.overwrite("recordings", "id");
  copier.overwrite("frames", "recording");
  for (const std::string& table : tables) copier.fill(table);
  to.database().exec("UPDATE study SET linked = 0");
  transaction.commit();
}

}  // namespace egotrack
