#include "egotrack/exchange/mot.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <optional>
#include <utility>

#include "egotrack/core/text_table.h"
#include "egotrack/exchange/formats.h"

namespace egotrack {
namespace {

constexpr int kFewestColumns = 6, kMostColumns = 10;
constexpr std::string_view kExpected = "MOT rows are frame,id,left,top,width,height and up to four more numbers.";

struct Columns {
  int frame = 0, id = 1, left = 2, top = 3, width = 4, height = 5;
  std::optional<int> confidence, category;
};

class MotReader {
 public:
  explicit MotReader(const std::filesystem::path& file) : file_(file), table_(file, kFewestColumns) {}

  std::vector<MotRow> read() {
    std::vector<MotRow> rows;
    table_.for_each_row([&](const TextRow& row) {
      if (!columns_ && !holds_data(row)) {
        if (row.column({"frame", "frameid", "framenumber", "width", "height"})) columns_ = named_columns(row);
      } else if (!row[0].starts_with('#')) {
        if (!columns_) columns_ = standard_columns(row);
        rows.push_back(parse(row));
      }
    });
    const auto is_comment = [](const TextRow& row) { return row[0].starts_with('#'); };
    if (!columns_ && !std::ranges::all_of(table_.opening(), is_comment)) {
      throw Error(std::format("{}: has no MOT row. {}", file_.string(), kExpected));
    }
    return rows;
  }

 private:
  // As opposed to a title or a header. One bad cell must not make a title of the first row.
  bool holds_data(const TextRow& row) const {
    const auto numbers = std::ranges::count_if(row.cells, [&](auto& cell) { return table_.number(cell).has_value(); });
    return !row[0].starts_with('#') && (numbers >= 4 || numbers == row.cells.size());
  }

  std::optional<Columns> named_columns(const TextRow& header) const {
    if (header.cells.size() < kFewestColumns) return std::nullopt;
    const auto needed = [&](std::initializer_list<std::string_view> names) {
      if (const auto column = header.column(names)) return *column;
      throw error_at(file_, header.line, std::format("the header has no \"{}\". {}", *names.begin(), kExpected));
    };
    const Columns columns{needed({"frame", "frameid", "framenumber"}),
                          needed({"id", "trackid", "objectid", "identity"}),
                          needed({"left", "bbleft", "x"}),
                          needed({"top", "bbtop", "y"}),
                          needed({"width", "bbwidth", "w"}),
                          needed({"height", "bbheight", "h"}),
                          header.column({"conf", "confidence", "score", "flag", "notignored"}),
                          header.column({"class", "classid", "category"})};
    // Passing over a truth's flag or class under another name would count the boxes that it means to leave out.
    const bool rest_is_unknown = header.cells.size() > kFewestColumns && !columns.confidence;
    if (rest_is_unknown) needed({"conf"});
    return columns;
  }

  Columns standard_columns(const TextRow& first) const {
    if (table_.number(first[kMostColumns])) {
      throw error_at(file_, first.line, std::format("too many numbers; decimals need a point. {}", kExpected));
    }
    Columns columns;
    if (table_.number(first[6])) columns.confidence = 6;
    if (table_.number(first[7]) && !has_world_coordinates()) columns.category = 7;
    return columns;
  }

  // Ten-column files may have a position in metres where the others have the class.
  bool has_world_coordinates() const {
    return std::ranges::any_of(table_.opening(), [&](const TextRow& row) {
      const double x = table_.number(row[7]).value_or(0);
      return row.cells.size() >= kMostColumns && x != std::trunc(x);
    });
  }

  MotRow parse(const TextRow& row) const {
    const Columns& at = *columns_;
    MotRow parsed{.frame = whole(row, at.frame, "frame") - 1, .id = whole(row, at.id, "id"), .line = row.line};
    parsed.box = {number(row, at.left, "left") - 1, number(row, at.top, "top") - 1, number(row, at.width, "width"),
                  number(row, at.height, "height")};
    if (at.confidence) parsed.confidence = number(row, *at.confidence, "confidence");
    if (at.category) parsed.category = whole(row, *at.category, "class");
    if (parsed.frame < 0) {
      throw error_at(file_, row.line,
                     std::format("frame {}, but MOT frames count from 1. Renumber them.", row[at.frame]));
    }
    return parsed;
  }

  double number(const TextRow& row, int column, std::string_view name) const {
    if (row[column].empty()) throw error_at(file_, row.line, std::format("the {} is missing. {}", name, kExpected));
    const auto value = table_.number(row[column]);
    if (value && std::abs(*value) < std::numeric_limits<int>::max()) return *value;
    throw error_at(file_, row.line,
                   std::format("the {} \"{:.40}\" is not a plain number under 2^31. Write it like 1234.5 in every row.",
                               name, row[column]));
  }

  int whole(const TextRow& row, int column, std::string_view name) const {
    const double value = number(row, column, name);
    if (value == std::trunc(value)) return value;
    throw error_at(file_, row.line, std::format("the {} {} is not a whole number. {}", name, row[column], kExpected));
  }

  const std::filesystem::path& file_;
  TextTable table_;
  std::optional<Columns> columns_;
};

// To a hundredth of a pixel, so that a study and its export score the same.
Box as_written(const Box& box) {
  const auto rounded = [](double pixels) { return std::round(pixels * 100) / 100; };
  return {rounded(box.left), rounded(box.top), rounded(box.width), rounded(box.height)};
}

}  // namespace

std::vector<MotRow> read_mot(const std::filesystem::path& file) { return MotReader(file).read(); }

std::vector<MotRow> mot_rows(const PeopleInRecording& people) {
  std::vector<MotRow> rows;
  const std::vector<BoxKind> kinds = boxes_to_write(people);
  for (auto kind = kinds.begin(); const auto& [person, track] : people.tracks) {
    for (const Sighting& sighting : track->sightings) {
      const Box& box = *kind == BoxKind::body ? sighting.body : sighting.face;
      if (!box.empty()) rows.push_back({sighting.frame, person, as_written(box), sighting.confidence});
    }
    ++kind;
  }
  std::ranges::sort(rows, {}, [](const MotRow& row) { return std::tuple(row.frame, row.id, -row.confidence); });
  // The user may merge two who share a photo, and the format has room for one box.
  rows.erase(std::ranges::unique(rows, {}, [](const MotRow& row) { return std::pair(row.frame, row.id); }).begin(),
             rows.end());
  return rows;
}

void write_mot(std::ostream& out, const PeopleInRecording& people) {
  for (const MotRow& row : mot_rows(people)) {
    out << std::format("{},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},-1,-1,-1\n", row.frame + 1, row.id, row.box.left + 1,
                       row.box.top + 1, row.box.width, row.box.height, row.confidence);
  }
}

ExportFormat mot_format() {
  const auto write = [](std::ostream& out, const ExportedFile& file) { write_mot(out, file.people); };
  return {.name = "mot", .extension = ".txt", .write = write, .uses_parts = false, .replaces_any_file = true};
}

}  // namespace egotrack
