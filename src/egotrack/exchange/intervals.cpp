#include "egotrack/exchange/intervals.h"

#include <algorithm>
#include <bitset>
#include <format>
#include <ranges>

#include "egotrack/core/letter_case.h"
#include "egotrack/exchange/formula_guard.h"
#include "egotrack/exchange/interval_columns.h"
#include "egotrack/media/spelled_time.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

constexpr int kFewestIntervalColumns = 2, kLongestIntervalText = 1000;

bool is_xml(std::string_view text, const std::filesystem::path& file) {
  return lower_case(file.extension()) == ".eaf" ||
         text.substr(0, 1000).find("<ANNOTATION_DOCUMENT") != std::string::npos;
}

// One cell, in each of the readings.
struct CellTime {
  std::array<std::optional<double>, kTimeReadings.size()> seconds;
  std::optional<double> zone_s;
  bool has_own_date = false;
};

class IntervalTableReader {
 public:
  IntervalTableReader(std::string_view text, const std::filesystem::path& name)
      : name_(name), table_(name, text, kFewestIntervalColumns) {
    const auto columns = find_interval_columns(table_);
    if (!columns) throw Error(std::format("{}: has no intervals. Give it the header person,start,end.", name.string()));
    at_ = *columns;
    if (!at_.doubt.empty()) throw error_at(name_, at_.header_line, at_.doubt);
  }

  IntervalFile read() {
    file_.has_person_column = !at_.person.empty();
    table_.for_each_row([&](const TextRow& row) {
      if (row.line <= at_.header_line || (row.cells.size() == 1 && row[0].starts_with('#'))) return;
      if (!is_total(row) && !is_title(row)) read_row(row);
      if (file_.intervals.size() > kMostIntervals) {
        throw error_at(name_, row.line, std::format("is over the limit of {} intervals. Split it.", kMostIntervals));
      }
    });
    check_are_no_days();
    return std::move(file_);
  }

 private:
  // A row as wide as the others is none: it has a slip, or is a header whose columns may count frames.
  bool is_title(const TextRow& row) const {
    if (at_.header_line > 0 || !file_.intervals.empty() || elapsed_s(table_, row[at_.start.place], 1)) return false;
    if (row[at_.end->place].empty()) return true;
    if (elapsed_s(table_, row[at_.end->place], 1)) return false;
    throw error_at(
        name_, row.line,
        std::format(R"("{:.40}" and "{:.40}" are no times. In a header, write start and end, or start_ms and end_ms.)",
                    row[at_.start.place], row[at_.end->place]));
  }

  static std::string text_in(const TextRow& row, std::optional<int> place) {
    const std::string_view cell = place ? row[*place] : "";
    const bool is_missing = cell == "NA" || cell == "N/A" || cell == "n/a" || cell == "#N/A";
    return std::string(is_missing ? "" : unguarded(cell).substr(0, kLongestIntervalText));
  }

  // A spreadsheet keeps a time as a share of a day, after the days since 1900 if it has a date.
  void check_are_no_days() const {
    constexpr int kDaysTo2000 = 36526;
    const auto may_be_days = [](const Interval& interval) {
      const auto& span = interval.read_as(TimeReading::elapsed);
      return span && span->end - span->begin < kMicrosPerSecond &&
             (span->end <= kMicrosPerSecond || span->begin > kDaysTo2000 * kMicrosPerSecond);
    };
    if (at_.start.unit_s || file_.intervals.empty() || !std::ranges::all_of(file_.intervals, may_be_days)) return;
    throw Error(
        std::format("{}: its times look like a spreadsheet's fractions of a day. Format the cells as times, and "
                    "save it again. If they are seconds, head them start_s and end_s.",
                    name_.string()));
  }

  void check_is_of_one_wearer(const TextRow& row) {
    for (const auto& [place, heading] : at_.wearer) {
      const std::string wearer = text_in(row, place);
      if (wearer.empty()) continue;
      const std::string& first = wearers_.try_emplace(place, wearer).first->second;
      if (lower_case(first) == lower_case(wearer)) continue;
      throw error_at(name_, row.line,
                     std::format(R"("{:.40}" changes from "{:.40}" to "{:.40}", and a study is of one wearer. )"
                                 "Give each wearer a file of their own, or remove that column.",
                                 heading, first, wearer));
    }
  }

  // Merged cells are saved with the date in their first row alone.
  std::string date_of(const TextRow& row) {
    const std::string date = text_in(row, at_.date);
    if (date.empty()) return last_date_;
    if (last_date_.empty() && !file_.intervals.empty() && possible_[static_cast<int>(TimeReading::time_of_day)]) {
      throw error_at(name_, row.line, "has a date, and the rows before it have none. Give the first row its date.");
    }
    return last_date_ = date;
  }

  CellTime time_in(const TextRow& row, const TimeColumn& column, const std::string& date) const {
    const std::string_view written = row[column.place];
    std::string cell = at_.end ? with_colon(written) : std::string(written);
    const bool is_padded = !column.unit_s && cell != written && written.starts_with('0');  // As seconds never are.
    if (cell == "24:00" || cell == "24:00:00") cell = "23:59:59.999999";                   // A diary's end of the day.
    const auto elapsed = is_padded ? std::nullopt : elapsed_s(table_, written, column.unit_s.value_or(1));
    const auto utc = column.in_utc ? std::optional(0.0) : std::nullopt;
    constexpr double kUnixTimeS = 1e9;  // 2001, and no recording is that long.
    if (elapsed > kUnixTimeS) return {{std::nullopt, std::nullopt, elapsed, elapsed}, 0, true};
    if (column.unit_s) return {{elapsed}};
    if (const auto whole = parse_spelled_time(cell)) {
      return {{std::nullopt, std::nullopt, whole->day_first_s, whole->month_first_s},
              whole->zone_s ? whole->zone_s : utc,
              true};
    }
    const auto of_day = parse_spelled_time_of_day(cell);
    if (!of_day) return {{elapsed}};
    if (date.empty()) return {{elapsed, of_day->day_first_s}, of_day->zone_s ? of_day->zone_s : utc};
    const auto dated = parse_spelled_time(date + ' ' + cell);
    if (!dated) throw error_at(name_, row.line, std::format("\"{:.40}\" is no date. Write it like 2025-03-03.", date));
    return {{elapsed, std::nullopt, dated->day_first_s, dated->month_first_s}, dated->zone_s ? dated->zone_s : utc};
  }

  CellTime needed_time(const TextRow& row, const TimeColumn& column, const std::string& date, const char* what) const {
    const CellTime time = time_in(row, column, date);
    if (std::ranges::any_of(time.seconds, [](auto value) { return value.has_value(); })) return time;
    throw error_at(name_, row.line,
                   std::format("the {} \"{:.40}\" is no time. Write it like 12.5, 0:01:02.5 or 2025-03-03 09:05:00.",
                               what, row[column.place]));
  }

  // After a time on the clock, a diary's "45" is minutes and a program's is seconds.
  void check_unit_of_duration(const TextRow& row, const CellTime& start) const {
    const std::string_view cell = row[at_.duration->place];
    const bool on_clock =
        std::ranges::any_of(start.seconds | std::views::drop(1), [](auto time_s) { return time_s.has_value(); });
    if (!on_clock || at_.duration->unit_s || std::ranges::count(cell, ':') == 2) return;
    throw error_at(name_, row.line,
                   std::format("the duration \"{:.40}\" has no unit. Call its column duration_s or duration_min, or "
                               "write it like 0:45:00.",
                               cell));
  }

  Interval times_of(const TextRow& row) {
    const std::string date = date_of(row), end_date = text_in(row, at_.end_date);
    const CellTime start = needed_time(row, at_.start, date, "start");
    CellTime end = needed_time(row, at_.end ? *at_.end : *at_.duration, end_date.empty() ? date : end_date,
                               at_.end ? "end" : "duration");
    if (!at_.end) {
      check_unit_of_duration(row, start);
      const auto length_s = end.seconds.front();
      const auto later = [&](auto begin_s) {
        return begin_s && length_s ? std::optional(*begin_s + *length_s) : std::nullopt;
      };
      std::ranges::transform(start.seconds, end.seconds.begin(), later);
    }
    Interval interval{.zone_s = start.zone_s};
    bool backwards = false;
    for (int reading = 0; reading < kTimeReadings.size(); ++reading) {
      auto begin_s = start.seconds[reading], end_s = end.seconds[reading];
      if (begin_s && end_s) {
        if (at_.end && start.zone_s && end.zone_s) *end_s += *start.zone_s - *end.zone_s;
        const bool may_pass_midnight = reading > 0 && end_date.empty() && !end.has_own_date;
        if (may_pass_midnight && *begin_s - *end_s > kSecondsPerDay / 2) *end_s += kSecondsPerDay;
        backwards |= *end_s < *begin_s;
        if (*end_s >= *begin_s) interval.readings[reading] = {to_micros(*begin_s), to_micros(*end_s)};
      }
      if (!interval.readings[reading]) possible_.reset(reading);
    }
    if (possible_.any()) return interval;
    throw error_at(name_, row.line,
                   backwards ? "the end is before the start. Swap them."
                             : "its times are not written as those before. Write all the file's in one way.");
  }

  void read_row(const TextRow& row) {
    const std::string kind = lower_case(text_in(row, at_.kind));
    if (kind == "thing" || kind == "mirror" || kind == "screen") return;  // In a study's own table of encounters.
    check_is_of_one_wearer(row);
    Interval interval = times_of(row);
    interval.recording = text_in(row, at_.recording);
    interval.tier = text_in(row, at_.tier);
    interval.value = text_in(row, at_.value);
    for (const int place : at_.person) {
      if (interval.person.empty()) interval.person = text_in(row, place);
    }
    if (at_.tiers.empty()) {
      file_.tiers[interval.tier].participant = text_in(row, at_.participant);
      file_.intervals.push_back(interval);
    }
    for (const auto& [place, tier] : at_.tiers) {
      interval.tier = tier.substr(0, kLongestIntervalText);
      interval.value = text_in(row, place);
      if (interval.value.empty()) interval.value = "0";
      file_.tiers.try_emplace(interval.tier);
      file_.intervals.push_back(interval);
    }
  }

  const std::filesystem::path& name_;
  TextTable table_;
  IntervalColumns at_;
  std::bitset<kTimeReadings.size()> possible_{~0U};  // The readings that fit every row so far.
  std::string last_date_;
  std::map<int, std::string> wearers_;  // By column.
  IntervalFile file_;
};

}  // namespace

bool is_interval_file(const std::filesystem::path& file) {
  if (!is_regular_file(file)) return false;
  const std::string text = read_text_file(file);
  return is_xml(text, file) || find_interval_columns(TextTable(file, text, kFewestIntervalColumns));
}

IntervalFile read_intervals(const std::filesystem::path& file) {
  const std::string text = read_text_file(file);
  return is_xml(text, file) ? parse_eaf(text, file) : parse_interval_table(text, file);
}

IntervalFile parse_interval_table(std::string_view text, const std::filesystem::path& name) {
  return IntervalTableReader(text, name).read();
}

}  // namespace egotrack
