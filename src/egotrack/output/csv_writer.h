#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace egotrack {

// Writes a table cell by cell. Whatever is unknown becomes NA, which R and pandas read as missing and a spreadsheet
// does not take for zero.
class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}
  CsvWriter(std::ostream& out, std::string_view header);

  // A word, date or time of the program's own, which needs no quotes.
  CsvWriter& word(std::optional<std::string_view> word);
  // Text from the user, such as a file's name.
  CsvWriter& text(std::string_view text);
  CsvWriter& count(std::optional<int> count);
  CsvWriter& number(std::optional<double> number, int decimals);
  void end_row();

 private:
  std::ostream& out_;
  bool row_begun_ = false;
};

}  // namespace egotrack
