#pragma once

#include "egotrack/crowd/identities.h"

// What the detectors take for a person, and is none.
namespace egotrack::crowd {

// Whether a body's box lies as the wearer's own hands and lap do, or is a fisheye's whole disc. Someone who is very
// close looks the same.
bool may_be_wearers(const Box& body, const Box& picture);

// Whether most of a body's boxes may be the wearer's, and no face says otherwise. Or whether a face is only the disc.
bool is_wearers(const Clip& clip, const Tracklet& tracklet);

// Whether the hits are too few or too weak to be a person.
bool is_clutter(const Clip& clip, const Identity& identity);

}  // namespace egotrack::crowd
