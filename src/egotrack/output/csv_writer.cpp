#include "egotrack/output/csv_writer.h"

#include <cmath>
#include <format>
#include <iomanip>
#include <utility>

#include "egotrack/exchange/formula_guard.h"
#include "egotrack/output/wording.h"

namespace egotrack {

CsvWriter::CsvWriter(std::ostream& out, std::string_view header) : out_(out) { out_ << header << '\n'; }

CsvWriter& CsvWriter::word(std::optional<std::string_view> word) {
  if (std::exchange(row_begun_, true)) out_ << ',';
  out_ << word.value_or("NA");
  return *this;
}

CsvWriter& CsvWriter::text(std::string_view text) {
  word("");
  out_ << std::quoted(guarded(valid_utf8(text)), '"', '"');
  return *this;
}

CsvWriter& CsvWriter::count(std::optional<int> count) { return count ? word(std::to_string(*count)) : word({}); }

CsvWriter& CsvWriter::number(std::optional<double> number, int decimals) {
  return number && std::isfinite(*number) ? word(std::format("{:.{}f}", *number, decimals)) : word({});
}

void CsvWriter::end_row() {
  out_ << '\n';
  row_begun_ = false;
}

}  // namespace egotrack
