#include "egotrack/core/version.h"

namespace egotrack {

std::string_view version() { return EGOTRACK_VERSION; }

}  // namespace egotrack
