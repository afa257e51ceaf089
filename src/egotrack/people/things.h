#pragma once

#include <span>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// Whether what was tracked only looks like a face: a wheel or a knot, which the detector is never sure of, or a poster,
// which never changes. In doubt it is a person. It reads no pixels. docs/things.md has the rule and its limits.
bool is_thing(const Person& person, std::span<const Analysis> analyses, ModelSet::Kind models);

}  // namespace egotrack
