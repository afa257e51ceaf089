#include "egotrack/redact/extra_boxes.h"

#include <algorithm>
#include <format>

#include "egotrack/core/text_table.h"
#include "egotrack/media/video.h"

#include "egotrack/core/letter_case.h"

namespace egotrack::redaction {
namespace {

namespace fs = std::filesystem;
using Column = std::optional<int>;

constexpr int kFewestColumns = 4;

struct Header {
  int line = 0;
  int left = 0, top = 0, width = 0, height = 0;
  Column file, first_frame, last_frame, start_s, end_s;
};

// A column that was passed over, such as end_frame, would leave its frames open.
void refuse_unknown_columns(const Header& header, const TextRow& row, const fs::path& file) {
  const std::vector<Column> known{header.left,        header.top,        header.width,   header.height, header.file,
                                  header.first_frame, header.last_frame, header.start_s, header.end_s};
  for (int column = 0; column < std::ssize(row.cells); ++column) {
    if (row[column].empty() || std::ranges::count(known, Column(column)) > 0) continue;
    throw error_at(file, row.line,
                   std::format("the column \"{:.40}\" is unknown or repeated. Use only file, frame, last_frame, "
                               "start_s, end_s, left, top, width and height.",
                               row[column]));
  }
}

Header find_header(const TextTable& table, const fs::path& file) {
  for (const TextRow& row : table.opening()) {
    const Column left = row.column({"left", "x"}), top = row.column({"top", "y"});
    const Column width = row.column({"width", "w"}), height = row.column({"height", "h"});
    if (!left || !top || !width || !height) continue;
    const Header header{row.line,
                        *left,
                        *top,
                        *width,
                        *height,
                        row.column({"file", "photo", "video", "filename"}),
                        row.column({"frame", "firstframe"}),
                        row.column({"lastframe"}),
                        row.column({"starts", "start"}),
                        row.column({"ends", "end"})};
    refuse_unknown_columns(header, row, file);
    return header;
  }
  throw Error(std::format("{}: lacks a column. Give it the header file,frame,last_frame,left,top,width,height.",
                          file.string()));
}

std::string plain(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return lower_case(std::move(path));
}

// Finds an input by its path, by a longer path that ends with it, or by its name, in any letter case.
class InputIndex {
 public:
  explicit InputIndex(std::span<const std::string> inputs) : inputs_(inputs) {
    for (const std::string& input : inputs) {
      by_path_.emplace(plain(input), input);
      by_name_.emplace(fs::path(plain(input)).stem(), input);
    }
  }

  std::vector<std::string> called(std::string_view cell) const {
    if (cell.empty()) return {inputs_.begin(), inputs_.begin() + std::min<std::size_t>(inputs_.size(), 2)};
    const std::string path = plain(std::string(cell));
    for (std::size_t at = 0;; at = path.find('/', at) + 1) {
      if (by_path_.contains(path.substr(at))) return values(by_path_, path.substr(at));
      if (path.find('/', at) == std::string::npos) break;
    }
    return values(by_name_, fs::path(path).stem());  // The copy may have another extension.
  }

 private:
  using Index = std::multimap<std::string, std::string>;

  static std::vector<std::string> values(const Index& index, const std::string& key) {
    std::vector<std::string> found;
    for (auto [entry, end] = index.equal_range(key); entry != end; ++entry) found.push_back(entry->second);
    return found;
  }

  std::span<const std::string> inputs_;
  Index by_path_, by_name_;
};

}  // namespace

ExtraBoxes::ExtraBoxes(fs::path file, std::span<const std::string> inputs) : file_(std::move(file)) {
  const TextTable table(file_, kFewestColumns);
  const Header header = find_header(table, file_);
  const InputIndex index(inputs);
  table.for_each_row([&](const TextRow& row) {
    if (row.line <= header.line || row[0].starts_with('#')) return;
    const auto number = [&](int column) {
      if (const auto value = table.number(row[column])) return *value;
      throw error_at(file_, row.line, std::format("\"{:.40}\" is not a number. Correct it.", row[column]));
    };
    // A start alone is that one moment, and neither end is the whole file.
    const auto span = [&](Column first, Column last) {
      const bool starts = first && !row[*first].empty(), ends = last && !row[*last].empty();
      if (!starts && !ends) return Span{};
      if (!starts) throw error_at(file_, row.line, "the box has an end and no start. Give it both.");
      const Span given{number(*first), number(ends ? *last : *first)};
      if (given.last < given.first) throw error_at(file_, row.line, "the box ends before it starts. Swap the two.");
      return given;
    };

    const std::string_view name = header.file ? row[*header.file] : "";
    const std::vector<std::string> named = index.called(name);
    if (named.size() != 1) {
      throw error_at(file_, row.line,
                     std::format("the input has {} called \"{:.80}\". In the column file, give a path such as {}.",
                                 named.empty() ? "no file" : "several files that may be", name, inputs.front()));
    }
    Row extra{row.line, {number(header.left), number(header.top), number(header.width), number(header.height)}};
    if (extra.box.empty()) throw error_at(file_, row.line, "the box is empty. Give it a width and a height above 0.");
    if (is_video(named[0])) {
      extra.frames = span(header.first_frame, header.last_frame);
      extra.seconds = span(header.start_s, header.end_s);
    }
    rows_.emplace(named[0], extra);
  });
}

int ExtraBoxes::add_masks(const std::string& input, std::span<const Frame> frames, std::span<const Moment> moments,
                          std::span<std::vector<Mask>> masks) const {
  const auto usable = std::ranges::find(moments, Condition::usable, &Moment::condition);
  if (usable == moments.end()) return 0;
  const cv::Size size = usable->size;
  const int count = frames.size();
  const double length_s = frames.back().time_s - frames.front().time_s;
  // The frame, from 1, that is on the screen at a time.
  const auto shown_at = [&](double time_s) -> double {
    return std::ranges::upper_bound(frames, frames.front().time_s + time_s + 1e-4, {}, &Frame::time_s) - frames.begin();
  };
  for (auto [entry, end] = rows_.equal_range(input); entry != end; ++entry) {
    const Row& row = entry->second;
    if (intersection(row.box, Box::whole(size.width, size.height)).empty()) {
      throw error_at(
          file_, row.line,
          std::format("the box lies outside the picture, which is {}x{}. Correct it.", size.width, size.height));
    }
    const double first = std::max({std::floor(row.frames.first), shown_at(row.seconds.first), 1.0});
    const double last = std::min(std::ceil(row.frames.last), shown_at(row.seconds.last));
    if (first > last || row.seconds.first > length_s + 1) {
      throw error_at(
          file_, row.line,
          std::format("the box is in none of the frames, which run from 1 to {}, or 0 to {:.2f} s. Correct it.", count,
                      length_s));
    }
    for (int frame = first; frame <= last; ++frame) masks[frame - 1].push_back({row.box});
  }
  return rows_.count(input);
}

}  // namespace egotrack::redaction
