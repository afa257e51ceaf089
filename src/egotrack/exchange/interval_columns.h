#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "egotrack/core/text_table.h"

namespace egotrack {

struct TimeColumn {
  int place = 0;
  std::optional<double> unit_s;  // Of a plain number, if the table tells it. The times are then elapsed ones.
  bool in_utc = false;
};

// Where a table of intervals has what.
struct IntervalColumns {
  int header_line = 0;  // 0 if it has none.
  TimeColumn start;
  std::optional<TimeColumn> end, duration;  // It has at least one.
  std::optional<int> date, end_date, recording, tier, participant, value, kind;
  std::vector<int> person;                          // The first of these that is filled in counts.
  std::vector<std::pair<int, std::string>> tiers;   // In a table that has a column for each.
  std::vector<std::pair<int, std::string>> wearer;  // Columns that say whose diary it is.
  std::string doubt;                                // If the header can be read in two ways, what to tell the user.
};

// From the header or, where there is none, from the shape of the rows. Empty for a table of something else.
std::optional<IntervalColumns> find_interval_columns(const TextTable& table);

// From "12.5", which counts `unit_s`, or from "01:02.5" or "0:01:02.5".
std::optional<double> elapsed_s(const TextTable& table, std::string_view cell, double unit_s);

// "9:05" for "0905" or "905", and any other cell as it is.
std::string with_colon(std::string_view cell);

// Whether it is a spreadsheet's row of sums.
bool is_total(const TextRow& row);

}  // namespace egotrack
