#include "eval_table.h"

#include <algorithm>
#include <format>

namespace egotrack::cli {

std::string aligned_table(std::string title, std::vector<std::vector<std::string>> rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      // A name in a lab's file may have a line break, or codes that a terminal would obey.
      std::ranges::replace_if(row[column], [](unsigned char letter) { return letter < ' '; }, ' ');
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text = std::move(title);
  for (const auto& row : rows) {
    text += std::format("\n{:<{}}", row[0], widths[0]);
    for (std::size_t column = 1; column < row.size(); ++column) {
      text += std::format("  {:>{}}", row[column], widths[column]);
    }
  }
  return text + '\n';
}

}  // namespace egotrack::cli
