#pragma once

#include <string>

namespace egotrack {

// Of ASCII letters alone, whatever the locale, so UTF-8 stays whole.
inline std::string lower_case(std::string text) {
  for (char& letter : text)
    if ('A' <= letter && letter <= 'Z') letter += 'a' - 'A';
  return text;
}

}  // namespace egotrack
