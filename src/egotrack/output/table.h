#pragma once

#include <functional>
#include <ostream>
#include <span>
#include <string_view>
#include <vector>

#include "egotrack/output/csv_writer.h"
#include "egotrack/output/periods.h"

// A table is a list of columns and a walk over its rows. Its header, its cells and its entries in the data dictionary
// all come from that list.
namespace egotrack {

// What a row is about. Each table fills the fields that its columns read.
struct TableRow {
  const Findings& findings;
  int number = 0;  // Of the encounter or event, from 1.
  int recording = 0;
  FrameRange frames;
  TimeUse use;                              // Of those frames.
  std::span<const Profile* const> company;  // Who is in view in them.
  const Profile* profile = nullptr;
  const Encounter* encounter = nullptr;
  TrackRef track;
  const Sighting* sighting = nullptr;
  const Period* period = nullptr;
  const Attendance* attendance = nullptr;

  const Analysis& analysis() const { return findings.analysis(recording); }
  const Timeline& timeline() const { return findings.timeline(recording); }
};

struct CellType {
  std::string_view name, unit;

  bool operator==(const CellType&) const = default;
};

namespace cell {
inline constexpr CellType kText{"text"}, kInteger{"integer"}, kNumber{"number"};
inline constexpr CellType kMinutes{"number", "minutes"}, kPixels{"number", "pixels"};
inline constexpr CellType kDate{"date"}, kTime{"time"}, kDateTime{"datetime"}, kUtc{"utc"};
}  // namespace cell

struct Column {
  std::string_view name;
  CellType type;
  std::string_view meaning;
  void (*put)(CsvWriter& csv, const TableRow& row);
};

using RowVisitor = std::function<void(const TableRow&)>;

struct Table {
  std::string_view name;
  std::vector<Column> columns;
  void (*for_each_row)(const Findings& findings, int epoch_s, const RowVisitor& visit);
};

// As a study's folder has it, which is without the columns in UTC.
void write_table(const Table& table, const Findings& findings, std::ostream& out);

// As it is exported: one header, then the rows of any number of studies, each beginning with its study's name.
void write_tidy_header(const Table& table, std::ostream& out);
void write_tidy_rows(const Table& table, const Findings& findings, std::string_view study, int epoch_s,
                     std::ostream& out);
void write_dictionary(std::span<const Table* const> tables, std::ostream& out);

}  // namespace egotrack
