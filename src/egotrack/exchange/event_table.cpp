#include "egotrack/exchange/event_table.h"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "egotrack/core/letter_case.h"
#include "egotrack/core/text_table.h"
#include "egotrack/exchange/formula_guard.h"

namespace egotrack {
namespace {

constexpr int kEventColumns = 2;

struct Header {
  int line = 0, first = 0, last = 0;
  std::optional<int> recording;
};

std::optional<Header> find_header(const TextTable& table) {
  for (const TextRow& row : table.opening()) {
    const auto first = row.column({"firstphoto"}), last = row.column({"lastphoto"});
    if (first && last) return Header{row.line, *first, *last, row.column({"recording"})};
  }
  return std::nullopt;
}

// Finds a photo by its path or, as people type it, by its name in any letter case and with or without its extension.
class PhotoIndex {
 public:
  explicit PhotoIndex(const Recording& recording) {
    for (int frame = 0; frame < std::ssize(recording.frames); ++frame) {
      by_path_.emplace(recording.frames[frame].file, frame);
      const std::filesystem::path name = plain_name(recording.frames[frame].file);
      for (const std::string& spelling : std::set{name.string(), name.stem().string()}) {
        by_name_[spelling].push_back(frame);
      }
    }
  }

  std::vector<int> frames_called(std::string_view cell) const {
    std::string path(unguarded(cell));
    std::ranges::replace(path, '\\', '/');
    if (const auto exact = by_path_.find(path); exact != by_path_.end()) return {exact->second};
    const auto named = by_name_.find(plain_name(path));
    return named == by_name_.end() ? std::vector<int>() : named->second;
  }

 private:
  static std::string plain_name(const std::filesystem::path& path) { return lower_case(path.filename()); }

  std::map<std::string, int> by_path_;
  std::map<std::string, std::vector<int>> by_name_;
};

std::vector<TextRow> rows_about(const std::string& recording, const TextTable& table, const Header& header) {
  std::map<std::string, std::vector<TextRow>> by_recording;
  table.for_each_row([&](const TextRow& row) {
    if (row.line <= header.line || (row.cells.size() == 1 && row[0].starts_with('#'))) return;
    by_recording[std::string(header.recording ? unguarded(row[*header.recording]) : "")].push_back(row);
  });
  return by_recording.size() == 1 ? by_recording.begin()->second : by_recording[recording];
}

}  // namespace

bool is_event_table(const std::filesystem::path& file) {
  // Half a header will do, so that read_events can say what it lacks.
  const auto names_photos = [](const TextRow& row) { return row.column({"firstphoto", "lastphoto"}).has_value(); };
  return std::ranges::any_of(TextTable(file, kEventColumns).opening(), names_photos);
}

std::vector<Event> read_events(const std::filesystem::path& file, const Recording& recording) {
  const TextTable table(file, kEventColumns);
  const auto header = find_header(table);
  if (!header)
    throw Error(std::format("{}: lacks a column. Give it the header event,first_photo,last_photo.", file.string()));

  const PhotoIndex photos(recording);
  const auto frame_in = [&](const TextRow& row, int column) {
    if (row[column].empty()) throw error_at(file, row.line, "an event needs its first and last photo. Fill in both.");
    const auto frames = photos.frames_called(row[column]);
    if (frames.size() == 1) return frames.front();
    throw error_at(file, row.line,
                   std::format("{} has {} called \"{:.80}\". Give the photo's path, such as {}.", recording.name,
                               frames.empty() ? "no photo" : "several photos", row[column], recording.frames[0].file));
  };

  std::multimap<int, std::pair<Event, int>> events_and_lines;
  for (const TextRow& row : rows_about(recording.name, table, *header)) {
    const Event event{frame_in(row, header->first), frame_in(row, header->last) + 1};
    if (event.size() < 1) throw error_at(file, row.line, "the last photo was taken before the first. Swap them.");
    events_and_lines.emplace(event.begin, std::pair(event, row.line));
  }
  std::vector<Event> events;
  for (const auto& [begin, entry] : events_and_lines) {
    if (!events.empty() && begin < events.back().end) {
      throw error_at(file, entry.second, "this event starts inside another. Put each photo in one event at most.");
    }
    events.push_back(entry.first);
  }
  if (events.empty())
    throw Error(std::format("{}: has no event of {}. Check the file.", file.string(), recording.name));
  return events;
}

}  // namespace egotrack
