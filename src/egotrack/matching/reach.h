#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "egotrack/matching/pyramid.h"

namespace egotrack {

// Columns of a map, from `begin` up to, but not including, `end`.
struct Run {
  int begin = 0, end = 0;
};

// The places of each map on which the windows that a mask allows depend. A node strays less than one window from
// where its window puts it, so these are the allowed windows and their neighbours, moved by the node's offset.
class Reach {
 public:
  Reach(const Pyramid& pyramid, std::span<const std::uint8_t> mask);

  // Replaces `runs` with those in row y of a node's map, left to right. Level 1 has one row more above than it needs
  // itself, because the pooling below it carries a row over.
  void find(int level, MapPlace offset, int y, std::vector<Run>& runs) const;

 private:
  Pyramid pyramid_;
  std::vector<std::vector<Run>> windows_;  // For each row of windows, with a border of one all round.
};

}  // namespace egotrack
