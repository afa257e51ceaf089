#pragma once

#include "egotrack/media/frame_source.h"

namespace egotrack {

// A picture in dim or coloured light, with each colour raised until its highlights are bright. Any other stays as it
// is.
Picture well_exposed(const Picture& picture);

// The networks see only the part of a target that is in the picture. This gives it back the rest.
Box uncut(const Box& seen, const Box& expected, const Picture& picture);

inline double visible_share(const Box& box, const Picture& picture) {
  return box.empty() ? 0 : intersection(box, picture.whole()).area() / box.area();
}

}  // namespace egotrack
