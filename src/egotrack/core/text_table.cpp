#include "egotrack/core/text_table.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <boost/tokenizer.hpp>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <format>
#include <fstream>
#include <utility>

#include "egotrack/core/letter_case.h"

namespace egotrack {
namespace {

constexpr std::size_t kLargestFileMb = 500, kMostLines = 5'000'000, kLongestRowKb = 64;
constexpr std::size_t kOpeningRows = 200, kPlainRowBytes = 2048;

// UTF-8, if a byte-order mark names the encoding; otherwise the bytes as they are, which is how file names compare.
std::string as_text(std::string bytes, const std::filesystem::path& file) {
  UErrorCode status = U_ZERO_ERROR;
  int mark_size = 0;
  if (const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), bytes.size(), &mark_size, &status)) {
    const icu::UnicodeString unicode(bytes.data() + mark_size, bytes.size() - mark_size, encoding);
    bytes.clear();
    unicode.toUTF8String(bytes);
  }
  if (bytes.find('\0') != std::string::npos) {
    throw Error(std::format("{}: is not plain text. Save it as CSV in UTF-8.", file.string()));
  }
  if (std::ranges::count(bytes, bytes.find('\n') == std::string::npos ? '\r' : '\n') > kMostLines) {
    throw Error(
        std::format("{}: is over the limit of {} million rows. Split it.", file.string(), kMostLines / 1'000'000));
  }
  return bytes;
}

// Takes one row off the front of the text. It ends at the first line break, of any system, that is outside quotes.
std::string_view take_row(std::string_view& text, int& lines_taken, const std::filesystem::path& file) {
  const int line = lines_taken + 1;
  // Most rows have nothing in them to heed, and a search passes over those far more quickly than the loop.
  const std::string_view plain = text.substr(0, text.substr(0, kPlainRowBytes).find('\n'));
  const bool is_plain = plain.size() < kPlainRowBytes && plain.find('"') == std::string_view::npos;
  std::size_t end = is_plain ? std::min(plain.find('\r'), plain.size()) : 0;
  bool quoted = false;
  while (end < text.size() && end <= kLongestRowKb * 1000) {
    const char letter = text[end++];
    if (letter == '"') quoted = !quoted;
    if (letter != '\n' && (letter != '\r' || text.substr(end).starts_with('\n'))) continue;
    ++lines_taken;
    if (!quoted) break;
  }
  if (quoted) throw error_at(file, line, "a quotation mark is not closed. Remove it.");
  if (end > kLongestRowKb * 1000)
    throw error_at(file, line,
                   std::format("the row is over the limit of {} kB. Is this the right file?", kLongestRowKb));
  return std::exchange(text, text.substr(end)).substr(0, end);
}

// CSV writes a quotation mark within quotes twice, and Boost wants an escape before it. The text has no NUL.
constexpr char kQuoteEscape = '\0';

std::string with_escaped_quotes(std::string_view row) {
  std::string text(row);
  bool quoted = false;
  for (std::size_t at = text.find('"'); at != std::string::npos; at = text.find('"', at + 1)) {
    if (quoted && text[at + 1] == '"') {
      text[at++] = kQuoteEscape;
    } else {
      quoted = !quoted;
    }
  }
  return text;
}

// Fills `cells` anew. Their memory is used again, which matters in the million rows of an eye tracker's table.
void split(std::string_view row, char separator, std::vector<std::string>& cells) {
  std::size_t count = 0;
  const auto is_blank = [](unsigned char letter) { return letter <= ' '; };
  const auto add = [&](std::string_view cell) {
    while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    if (cell.empty() && separator == ' ') return;
    if (count == cells.size()) cells.emplace_back();
    cells[count++] = cell;
  };
  if (row.find('"') == std::string_view::npos) {
    for (std::size_t begin = 0, end = 0; end < row.size(); begin = end + 1) {
      end = std::min(row.find(separator, begin), row.size());
      add(row.substr(begin, end - begin));
    }
  } else {
    using Rules = boost::escaped_list_separator<char>;
    const std::string text = with_escaped_quotes(row);
    for (const std::string& cell : boost::tokenizer<Rules>(text, Rules(kQuoteEscape, separator, '"'))) add(cell);
  }
  while (count > 0 && cells[count - 1].empty()) --count;
  cells.resize(count);
}

std::vector<TextRow> first_rows(std::string_view text, char separator, const std::filesystem::path& file) {
  std::vector<TextRow> rows;
  for (int lines = 0; !text.empty() && rows.size() < kOpeningRows;) {
    TextRow row{lines + 1};
    split(take_row(text, lines, file), separator, row.cells);
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

std::optional<double> parse_number(std::string_view cell, bool decimal_comma) {
  if (decimal_comma) {
    if (cell.find('.') != std::string::npos) return std::nullopt;  // It would be marking thousands.
    std::string with_point(cell);
    std::ranges::replace(with_point, ',', '.');
    return parse_number(with_point, false);
  }
  double value = 0;
  const char* end = cell.data() + cell.size();
  const auto [stop, failure] = std::from_chars(cell.data() + cell.starts_with('+'), end, value);
  return failure == std::errc() && stop == end && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// "1,5" does, and "1,500" does not: its comma may be marking thousands.
bool proves_decimal_comma(const std::string& cell) {
  const auto comma = cell.find(',');
  return comma != std::string::npos && (cell.size() - comma != 4 || cell.starts_with('0')) && parse_number(cell, true);
}

}  // namespace

std::string read_text_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Error(std::format("{}: cannot be read ({}). Check the path.", file.string(), std::strerror(errno)));
  if (is_directory(file)) throw Error(std::format("{}: is a folder. Name the file in it.", file.string()));
  std::string bytes;
  const auto make_room = [&](std::size_t size) {
    if (size > kLargestFileMb * 1'000'000)
      throw Error(std::format("{}: is over the limit of {} MB. Split it.", file.string(), kLargestFileMb));
    bytes.reserve(size);
  };
  if (is_regular_file(file)) make_room(file_size(file));  // A pipe tells no size.
  for (std::array<char, 1 << 16> block{}; in.read(block.data(), block.size()).gcount() > 0;) {
    make_room(bytes.size() + in.gcount());
    bytes.append(block.data(), in.gcount());
  }
  return bytes;
}

std::string plain_heading(std::string_view cell) {
  std::string name;
  for (const unsigned char letter : cell) {
    if (std::isalnum(letter)) name += std::tolower(letter);
  }
  return name;
}

Error error_at(const std::filesystem::path& file, int line, std::string_view problem) {
  return Error(std::format("{}, line {}: {}", file.string(), line, problem));
}

std::optional<int> TextRow::column(std::initializer_list<std::string_view> names) const {
  std::vector<std::string> plain;
  plain.reserve(cells.size());
  for (const std::string& cell : cells) plain.push_back(plain_heading(cell));
  for (const std::string_view name : names) {
    if (const auto found = std::ranges::find(plain, name); found != plain.end()) return found - plain.begin();
  }
  return std::nullopt;
}

TextTable::TextTable(const std::filesystem::path& file, int columns)
    : file_(file), text_(as_text(read_text_file(file), file)) {
  choose_separator(columns);
}

TextTable::TextTable(std::filesystem::path name, std::string_view bytes, int columns)
    : file_(std::move(name)), text_(as_text(std::string(bytes), file_)) {
  choose_separator(columns);
}

void TextTable::choose_separator(int columns) {
  std::ptrdiff_t most = -1;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {  // Earlier ones are less likely to be part of a cell.
    auto rows = first_rows(text_, separator, file_);
    const auto full = std::ranges::count_if(rows, [&](const TextRow& row) { return row.cells.size() >= columns; });
    // Any title has spaces, so they separate only where nothing else does.
    if (full <= most || (separator == ' ' && most > 0)) continue;
    most = full;
    separator_ = separator;
    opening_ = std::move(rows);
  }
  if (most == 0) opening_ = first_rows(text_, separator_ = ',', file_);
  decimal_comma_ = std::ranges::any_of(
      opening_, [](const TextRow& row) { return std::ranges::any_of(row.cells, proves_decimal_comma); });
}

void TextTable::for_each_row(const std::function<void(const TextRow&)>& visit) const {
  std::string_view rest = text_;
  TextRow row;
  for (int lines = 0; !rest.empty();) {
    row.line = lines + 1;
    split(take_row(rest, lines, file_), separator_, row.cells);
    if (!row.cells.empty()) visit(row);
  }
}

std::optional<double> TextTable::number(std::string_view cell) const { return parse_number(cell, decimal_comma_); }

}  // namespace egotrack
