// The parsers of pupil_formats.h for tables.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <utility>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/pupil_formats.h"

namespace egotrack::pupil {
namespace {

namespace fs = std::filesystem;

// The first row that names a column of times.
struct TimedHeader {
  TextRow row;
  int column = 0;
  bool in_seconds = false;
};

TimedHeader find_timed_header(const TextTable& table, const fs::path& file) {
  for (const TextRow& row : table.opening()) {
    if (const auto column = row.column({"timestampns", "timestampsns"})) return {row, *column, false};
    if (const auto column = row.column({"gazetimestamp", "timestampsseconds"})) return {row, *column, true};
  }
  throw Error(
      std::format("{}: no column is called timestamp [ns], gaze_timestamp or timestamps [seconds]. Export it "
                  "again, with its header.",
                  file.string()));
}

std::optional<Nanoseconds> time_in(const TextTable& table, std::string_view cell, bool in_seconds) {
  if (!in_seconds) {
    Nanoseconds exact = 0;
    const auto [stop, failure] = std::from_chars(cell.data(), cell.data() + cell.size(), exact);
    const std::string_view rest = cell.substr(stop - cell.data());
    const bool whole = failure == std::errc() && (rest.empty() || rest == ".0" || rest == ",0");
    if (whole && from_seconds(exact / kNanosecondsPerS)) return exact;
  }
  const std::optional<double> number = table.number(cell);
  return number ? from_seconds(in_seconds ? *number : *number / kNanosecondsPerS) : std::nullopt;
}

// Calls `visit` with each row under the header, and its time.
void for_each_timed_row(const TextTable& table, const TimedHeader& header, const fs::path& file, const auto& visit) {
  int rows = 0, repeats = 0;
  Nanoseconds before = 0;
  std::string first;
  table.for_each_row([&](const TextRow& row) {
    const std::string_view cell = row[header.column];
    if (row.line <= header.row.line || cell == header.row[header.column]) return;
    const std::optional<Nanoseconds> time = time_in(table, cell, header.in_seconds);
    if (!time) throw error_at(file, row.line, std::format("'{:.40}' is no timestamp. Export the file again.", cell));
    if (rows++ == 0) first = cell;
    repeats += std::exchange(before, *time) == *time && rows > 1;
    visit(row, *time);
  });
  if (3 * repeats <= rows) return;
  throw Error(
      std::format("{}: its timestamps have lost their last digits ({:.40}), as when a spreadsheet saves it. Use "
                  "the file as it was exported.",
                  file.string(), first));
}

bool is_missing(std::string_view cell) {
  if (cell.size() > 3) return false;
  const std::string word = lower_case(std::string(cell));
  return word.empty() || word == "na" || word == "n/a" || word == "nan";
}

}  // namespace

std::vector<Nanoseconds> parse_time_table(std::string_view bytes, const fs::path& file) {
  // The times may stand alone, and then the spaces in their header separate nothing.
  const TextTable table(file, bytes, bytes.find_first_of(",;\t|") == std::string_view::npos ? 1 : 2);
  std::vector<Nanoseconds> times;
  for_each_timed_row(table, find_timed_header(table, file), file,
                     [&](const TextRow& /*row*/, Nanoseconds time) { times.push_back(time); });
  return times;
}

GazeSamples parse_gaze_table(const TextTable& table, const fs::path& file) {
  const TimedHeader header = find_timed_header(table, file);
  const TextRow& names = header.row;
  GazeSamples gaze{.in_pixels = names.column({"gazexpx"}).has_value()};
  const auto x = names.column({gaze.in_pixels ? "gazexpx" : "normposx"});
  const auto y = names.column({gaze.in_pixels ? "gazeypx" : "normposy"});
  const auto confidence = names.column({"confidence", "worn"}), blink = names.column({"blinkid"});
  if (!x || !y) {
    throw error_at(
        file, names.line,
        "the columns gaze x [px] and gaze y [px], or norm_pos_x and norm_pos_y, are missing. Export it again.");
  }

  for_each_timed_row(table, header, file, [&](const TextRow& row, Nanoseconds time) {
    const auto number = [&](int column) -> double {
      if (const std::optional<double> found = table.number(row[column])) return *found;
      if (is_missing(row[column])) return NAN;
      if (const std::string word = lower_case(std::string(row[column])); word == "true" || word == "false")
        return word == "true";
      throw error_at(
          file, row.line,
          std::format("{} is '{:.40}', which is no number, or is ambiguous. Use the file as it was exported.",
                      names[column], row[column]));
    };
    const bool valid = (!confidence || number(*confidence) >= kLeastConfidence) && (!blink || is_missing(row[*blink]));
    gaze.samples.push_back({time, static_cast<float>(number(*x)),
                            static_cast<float>(gaze.in_pixels ? number(*y) : 1 - number(*y)), valid});
  });
  return gaze;
}

}  // namespace egotrack::pupil
