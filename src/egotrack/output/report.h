#pragma once

#include <ostream>

#include "egotrack/output/findings.h"

namespace egotrack {

// One HTML page that needs no other file and no network.
void write_report(const Findings& findings, std::ostream& out);

}  // namespace egotrack
