#include "egotrack/exchange/sequence_info.h"

#include <boost/algorithm/string/trim.hpp>
#include <format>
#include <limits>

#include "egotrack/core/text_table.h"

namespace egotrack {

std::optional<SequenceInfo> read_sequence_info(const std::filesystem::path& file) {
  if (std::error_code absent; !exists(file, absent)) return std::nullopt;
  const TextTable table(file, 1);
  SequenceInfo info;
  table.for_each_row([&](const TextRow& row) {
    std::string line;
    for (const std::string& cell : row.cells) line += cell;
    const std::size_t equals = line.find_first_of("=:");
    if (equals == std::string::npos || line.starts_with('#') || line.starts_with(';')) return;
    const TextRow key{row.line, {line.substr(0, equals)}};
    const bool is_length = key.column({"seqlength"}).has_value();
    if (!is_length && !key.column({"framerate"})) return;

    const double value = table.number(boost::trim_copy(line.substr(equals + 1))).value_or(0);
    if (!(value > 0 && value < std::numeric_limits<int>::max()))
      throw error_at(file, row.line, std::format("{} must be a number above 0. Write it like 29.97.", key[0]));
    if (is_length)
      info.frames = value;
    else
      info.frames_per_s = value;
  });
  return info.frames > 0 && info.frames_per_s > 0 ? std::optional(info) : std::nullopt;
}

}  // namespace egotrack
