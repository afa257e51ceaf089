#include "egotrack/output/table.h"

namespace egotrack {
namespace {

constexpr Column kStudyColumn{"study", cell::kText,
                              "The name of the study's folder, with the folders above it where names are shared"};

}  // namespace

void write_table(const Table& table, const Findings& findings, std::ostream& out) {
  std::vector<Column> columns = table.columns;
  std::erase_if(columns, [](const Column& column) { return column.type == cell::kUtc; });
  CsvWriter csv(out);
  for (const Column& column : columns) csv.word(column.name);
  csv.end_row();
  table.for_each_row(findings, 0, [&](const TableRow& row) {
    for (const Column& column : columns) column.put(csv, row);
    csv.end_row();
  });
}

void write_tidy_header(const Table& table, std::ostream& out) {
  CsvWriter csv(out);
  csv.word(kStudyColumn.name);
  for (const Column& column : table.columns) csv.word(column.name);
  csv.end_row();
}

void write_tidy_rows(const Table& table, const Findings& findings, std::string_view study, int epoch_s,
                     std::ostream& out) {
  CsvWriter csv(out);
  table.for_each_row(findings, epoch_s, [&](const TableRow& row) {
    csv.text(study);
    for (const Column& column : table.columns) column.put(csv, row);
    csv.end_row();
  });
}

void write_dictionary(std::span<const Table* const> tables, std::ostream& out) {
  CsvWriter csv(out, "table,column,type,unit,meaning");
  for (const Table* table : tables) {
    const auto describe = [&](const Column& column) {
      csv.word(table->name).word(column.name).word(column.type.name).word(column.type.unit);
      csv.text(column.meaning).end_row();
    };
    describe(kStudyColumn);
    for (const Column& column : table->columns) describe(column);
  }
}

}  // namespace egotrack
