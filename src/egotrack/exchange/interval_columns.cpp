#include "egotrack/exchange/interval_columns.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <regex>
#include <set>

#include "egotrack/media/spelled_time.h"

namespace egotrack {
namespace {

using HeaderWords = std::initializer_list<std::string_view>;

// Such as "Begin Time - ss.msec", "onset_ms" or "Stop (s)".
std::optional<TimeColumn> time_column(std::string_view name, int place, HeaderWords stems) {
  const auto stem = std::ranges::find_if(stems, [&](std::string_view word) { return name.starts_with(word); });
  if (stem == stems.end()) return {};
  name.remove_prefix(stem->size());
  if (name.starts_with("datetime")) name.remove_prefix(4);
  if (name.starts_with("time")) name.remove_prefix(4);
  const auto among = [&](HeaderWords words) { return std::ranges::count(words, name) > 0; };
  if (among({"", "local", "hhmm", "hhmmss", "utc"})) return TimeColumn{.place = place, .in_utc = name == "utc"};
  if (among({"s", "sec", "secs", "seconds", "ssmsec", "hhmmssms", "mmss"})) return TimeColumn{place, 1};
  if (among({"ms", "msec", "milliseconds"})) return TimeColumn{place, 0.001};
  if (among({"min", "mins", "minutes"})) return TimeColumn{place, 60};
  return {};
}

// Tells columns apart by their heading and by what the first rows hold.
class HeadedRows {
 public:
  HeadedRows(const TextTable& table, const TextRow& header, IntervalColumns& columns)
      : table_(table), header_(header), columns_(columns) {}

  void find_date() {
    columns_.date = header_.column({"date", "startdate"});
    const auto is_time_of_day = [](std::string_view cell) {
      return parse_spelled_time_of_day(with_colon(cell)).has_value();
    };
    if (columns_.date || columns_.start.unit_s || std::ranges::none_of(cells_of(columns_.start.place), is_time_of_day))
      return;
    const auto is_date = [](std::string_view cell) {
      return parse_spelled_time(std::string(cell) + " 0:00").has_value();
    };
    std::vector<int> dated;
    for (const auto& [place, heading] : columns_.tiers) {
      const bool is_taken = place == columns_.end_date || place == columns_.recording;
      if (!is_taken && std::ranges::any_of(cells_of(place), is_date)) dated.push_back(place);
    }
    if (dated.size() > 1) doubt_between(dated, "hold the date. Call the right one date.");
    // Days that are only numbered are refused, since they would all be scored on one.
    columns_.date = dated.empty() ? header_.column({"day"}) : dated.front();
  }

  // A diary often names its wearer too, under any of the headings that are not surely the companion's.
  void find_persons() {
    const auto sure = headed({"withwhom", "whowith", "with", "partner", "partners", "companion", "companions"});
    const auto likely = headed({"who", "people", "contact", "contacts"});
    // A study's own table has a number for whoever has no name.
    const auto named = headed({"name", "person", "personid"});
    std::vector<int> rivals = sure.empty() ? likely : sure;
    if (sure.empty() && !named.empty()) rivals.push_back(named.front());
    std::vector<int> varying = rivals;
    std::erase_if(varying, [&](int place) { return !varies(place); });

    if (rivals.empty()) {
      take_subject_for_person();
    } else if (sure.empty() && likely.empty()) {
      columns_.person = named;
    } else if (rivals.size() == 1) {
      columns_.person = rivals;
    } else if (sure.empty() && varying.size() == 1 && std::ranges::count(likely, varying.front()) > 0) {
      columns_.person = varying;
    } else {
      doubt_between(rivals, "say who was there. Call the right one companion, and no other.");
    }
    if (columns_.person.empty()) return;
    for (const int place : headed({"wearer", "participant", "participantid", "subject", "subjectid", "study", "name",
                                   "person", "personid"})) {
      if (std::ranges::count(columns_.person, place) == 0) columns_.wearer.emplace_back(place, header_[place]);
    }
  }

 private:
  // BORIS's subject is the one who is observed, and a diary's is the wearer.
  void take_subject_for_person() {
    const bool has_codes = columns_.tier || columns_.value;
    const auto place = has_codes ? header_.column({"subject"}) : header_.column({"subject", "participant"});
    if (!place) return;
    columns_.person = {*place};
    const auto is_unknown = [&](const auto& other) {
      return other.first != place && other.first != columns_.date && other.first != columns_.end_date &&
             other.first != columns_.recording;
    };
    const auto other = std::ranges::find_if(columns_.tiers, is_unknown);
    if (has_codes || other == columns_.tiers.end()) return;
    doubt_between({*place, other->first}, "say who was there. Call the right column companion.");
  }

  std::vector<int> headed(HeaderWords names) const {
    std::vector<int> places;
    for (const std::string_view name : names) {
      if (const auto place = header_.column({name})) places.push_back(*place);
    }
    return places;
  }

  std::set<std::string_view> cells_of(int place) const {
    std::set<std::string_view> cells;
    for (const TextRow& row : table_.opening()) {
      if (row.line > header_.line && !row[place].empty() && !is_total(row)) cells.insert(row[place]);
    }
    return cells;
  }

  bool varies(int place) const { return cells_of(place).size() > 1; }

  void doubt_between(const std::vector<int>& places, std::string_view what) {
    columns_.doubt = std::format(R"(either "{:.40}" or "{:.40}" may {})", header_[places[0]], header_[places[1]], what);
  }

  const TextTable& table_;
  const TextRow& header_;
  IntervalColumns& columns_;
};

std::optional<IntervalColumns> columns_by_name(const TextTable& table, const TextRow& header) {
  IntervalColumns columns{.header_line = header.line};
  std::optional<TimeColumn> start;
  for (int place = 0; place < header.cells.size(); ++place) {
    const std::string name = plain_heading(header[place]);
    const auto takes = [&](std::optional<TimeColumn>& column, HeaderWords stems) {
      const auto found = time_column(name, place, stems);
      if (!column) column = found;
      return found.has_value();
    };
    if (takes(start, {"start", "begin", "onset", "from"}) ||
        takes(columns.end, {"end", "stop", "offset", "until", "to"}) || takes(columns.duration, {"duration"}) ||
        name.starts_with("note") || name.starts_with("comment") || name == "total") {
      continue;
    }
    columns.tiers.emplace_back(place, header[place]);
  }
  if (!start || !(columns.end || columns.duration)) return {};
  columns.start = *start;
  columns.end_date = header.column({"enddate"});
  columns.recording = header.column({"recording", "observationid", "video", "file", "filename"});
  columns.tier = header.column({"tier", "tiername", "behavior", "behaviour"});
  columns.participant = header.column({"participant"});
  columns.value = header.column({"annotation", "value", "label", "code"});
  columns.kind = header.column({"kind"});
  HeadedRows rows(table, header, columns);
  rows.find_date();
  rows.find_persons();
  std::erase_if(columns.tiers, [&](const auto& tier) {
    return !columns.person.empty() || columns.tier || columns.value || tier.first == columns.date ||
           tier.first == columns.end_date || tier.first == columns.recording ||
           plain_heading(tier.second) == "filepath";
  });
  return columns;
}

// ELAN writes a tier, its participant or nothing, the beginning, the end and the duration, and then the value. Each
// time may come in up to three spellings, and the duration may be missing.
class HeaderlessRows {
 public:
  explicit HeaderlessRows(const TextTable& table) : table_(table) {}

  std::optional<IntervalColumns> columns() {
    if (times_begin_at(0) && all([](const TextRow& row) { return row.cells.size() <= 3; })) {
      return IntervalColumns{.start = {0}, .end = TimeColumn{1}, .value = 2};
    }
    const int first = times_begin_at(1) ? 1 : 2;
    if (!times_begin_at(first) || may_be_boxes()) return {};

    // Seconds have a decimal mark, and milliseconds none.
    const auto unit_s = [&](int place) {
      return all([&](const TextRow& row) { return row[place].find_first_of(".,:") == std::string::npos; }) ? 0.001 : 1;
    };
    const auto holds = [&](int place, const auto& expected_s) {
      return all([&, unit = unit_s(place)](const TextRow& row) {
        return std::abs(elapsed_s(table_, row[place], unit).value_or(INFINITY) - expected_s(row)) < 0.002;
      });
    };
    const double first_unit_s = unit_s(first);
    const auto time_s = [&](const TextRow& row, int place) {
      return elapsed_s(table_, row[place], first_unit_s).value_or(NAN);
    };
    int spellings = 1;
    while (spellings < 3 && holds(first + spellings, [&](const TextRow& row) { return time_s(row, first); }))
      ++spellings;
    const int end = first + spellings, after = end + spellings;
    const bool has_duration = holds(after, [&](const TextRow& row) { return time_s(row, end) - time_s(row, first); });
    const int value = after + (has_duration ? spellings : 0);

    // A name and two times may as well be typed by hand, on the clock or in seconds.
    const bool from_elan = first == 2 || spellings > 1 || has_duration;
    const auto unit = from_elan ? std::optional(first_unit_s) : std::nullopt;
    return IntervalColumns{.start = {first, unit},
                           .end = TimeColumn{end, unit},
                           .tier = 0,
                           .participant = first == 2 ? std::optional(1) : std::nullopt,
                           .value = value};
  }

 private:
  bool may_be_boxes() const {
    constexpr int kCellsOfABox = 6;
    const auto is_numbered = [&](const TextRow& row) { return table_.number(row[0]).has_value(); };
    return all(is_numbered) ||
           !all([&](const TextRow& row) { return !is_numbered(row) || row.cells.size() < kCellsOfABox; });
  }

  // Whether most rows have two times there. It keeps those rows, and so drops a title.
  bool times_begin_at(int place) {
    rows_.clear();
    for (const TextRow& row : table_.opening()) {
      if (elapsed_s(table_, row[place], 1) && elapsed_s(table_, row[place + 1], 1)) rows_.push_back(&row);
    }
    const auto is_wide = [](const TextRow& row) { return row.cells.size() > 1; };
    return !rows_.empty() && 2 * rows_.size() >= std::ranges::count_if(table_.opening(), is_wide);
  }

  template <class Test>
  bool all(const Test& test) const {
    return std::ranges::all_of(rows_, [&](const TextRow* row) { return test(*row); });
  }

  const TextTable& table_;
  std::vector<const TextRow*> rows_;
};

}  // namespace

std::optional<IntervalColumns> find_interval_columns(const TextTable& table) {
  for (const TextRow& row : table.opening()) {
    // A study's tables of events and of encounters both have photos, times and people.
    const bool is_of_events = row.column({"firstphoto", "lastphoto"}) && !row.column({"encounter"});
    const bool is_of_boxes = row.column({"width", "bbwidth", "w"}) && row.column({"height", "bbheight", "h"});
    if (is_of_events || is_of_boxes) return {};
    if (auto columns = columns_by_name(table, row)) return columns;
  }
  return HeaderlessRows(table).columns();
}

std::optional<double> elapsed_s(const TextTable& table, std::string_view cell, double unit_s) {
  constexpr double kLongestS = 1e10;
  if (const auto number = table.number(cell)) {
    return *number >= 0 && *number * unit_s < kLongestS ? std::optional(*number * unit_s) : std::nullopt;
  }
  static const std::regex pattern(R"((?:(\d{1,4}):)?(\d{1,4}):([0-5]\d)(?:[.,](\d{1,9}))?)");
  std::match_results<std::string_view::const_iterator> match;
  if (!std::regex_match(cell.begin(), cell.end(), match, pattern)) return {};
  const auto field = [&](int group) { return match[group].matched ? std::stoi(match[group]) : 0; };
  return 3600.0 * field(1) + 60 * field(2) + field(3) + field(4) / std::pow(10, match.length(4));
}

std::string with_colon(std::string_view cell) {
  std::string text(cell);
  const bool is_hhmm =
      (text.size() == 3 || text.size() == 4) && text.find_first_not_of("0123456789") == std::string::npos;
  return is_hhmm ? text.insert(text.size() - 2, ":") : text;
}

bool is_total(const TextRow& row) {
  const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
  const std::string word = first == row.cells.end() ? "" : plain_heading(*first);
  return word == "total" || word == "totals" || word == "subtotal" || word == "grandtotal";
}

}  // namespace egotrack
