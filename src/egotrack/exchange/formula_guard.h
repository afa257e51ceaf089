#pragma once

#include <string>
#include <string_view>

// In our tables, an apostrophe stands before text that a spreadsheet would run.
namespace egotrack {

// Quotes do not stop a spreadsheet from running a cell, and some skip leading blanks first. Text that looks
// guarded already is guarded again, so that a reader can always take one mark off.
inline bool looks_like_a_formula(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n'");
  return first != std::string_view::npos && text.find_first_of("=+-@") == first;
}

inline std::string guarded(std::string_view text) {
  return (looks_like_a_formula(text) ? "'" : "") + std::string(text);
}

inline std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && looks_like_a_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace egotrack
