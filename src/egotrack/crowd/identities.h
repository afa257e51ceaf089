#pragma once

#include <array>
#include <span>
#include <vector>

#include "egotrack/crowd/appearance.h"

namespace egotrack::crowd {

// One person's hits, by part and in frame order.
using Identity = std::array<std::vector<Hit>, 2>;

// Gathers tracklets, which are in order of their first frames, into persons, who are in that order too.
std::vector<Identity> find_identities(const Clip& clip, std::span<const Tracklet> tracklets,
                                      const AppearanceScales& scales);

}  // namespace egotrack::crowd
