#pragma once

#include "egotrack/core/analysis.h"
#include "egotrack/people/relinking.h"

namespace egotrack {

// Links each event's tracks on their own while their embeddings are at hand, and leaves the result in their identities,
// none of which then spans two events. Things are dropped, as nothing could tell them later.
void settle_within_events(Analysis& analysis, const LinkOptions& options);

}  // namespace egotrack
