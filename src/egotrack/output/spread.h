#pragma once

#include <cstddef>
#include <vector>

namespace egotrack {

// At most `count` of the items, in order: the middle one of each of that many equal parts.
template <typename T>
std::vector<T> spread(const std::vector<T>& items, std::size_t count) {
  if (items.size() <= count) return items;
  std::vector<T> chosen;
  chosen.reserve(count);
  for (std::size_t part = 0; part < count; ++part) chosen.push_back(items[(2 * part + 1) * items.size() / (2 * count)]);
  return chosen;
}

}  // namespace egotrack
