#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "egotrack/core/errors.h"

namespace egotrack {

// Its bytes. Throws Error for a file that cannot be read, or is over the limit of size.
std::string read_text_file(const std::filesystem::path& file);

// A column's name in lower-case letters and digits alone.
std::string plain_heading(std::string_view cell);

// "file, line 3: problem".
Error error_at(const std::filesystem::path& file, int line, std::string_view problem);

struct TextRow {
  int line = 0;                    // From 1.
  std::vector<std::string> cells;  // Unquoted and trimmed. The last is not empty.

  // Empty past the row's end.
  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
  // Taking this row as a header, the column with one of these names, which are in lower-case letters and digits alone.
  std::optional<int> column(std::initializer_list<std::string_view> names) const;
};

// A text file of rows and cells, as programs, spreadsheets and people save it. Every text input is read through this.
class TextTable {
 public:
  // The separator is the one that gives the most rows at least `columns` cells.
  // Throws Error for a file that is no text, or is over a limit of size, rows or row length.
  TextTable(const std::filesystem::path& file, int columns);
  // For bytes that were read already. Messages call them `name`.
  TextTable(std::filesystem::path name, std::string_view bytes, int columns);

  // Leaves out empty rows.
  void for_each_row(const std::function<void(const TextRow&)>& visit) const;
  // The first rows, among which any header is.
  const std::vector<TextRow>& opening() const { return opening_; }

  // Empty unless the cell is a finite number, written with this file's decimal mark.
  std::optional<double> number(std::string_view cell) const;

 private:
  void choose_separator(int columns);

  std::filesystem::path file_;
  std::string text_;
  char separator_ = ',';
  bool decimal_comma_ = false;
  std::vector<TextRow> opening_;
};

}  // namespace egotrack
