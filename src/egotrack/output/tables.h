#pragma once

#include <ostream>

#include "egotrack/output/findings.h"

namespace egotrack {

// docs/tables.md describes every column.
void write_people(const Findings& findings, std::ostream& out);
void write_encounters(const Findings& findings, std::ostream& out);
void write_events(const Findings& findings, std::ostream& out);
void write_sightings(const Findings& findings, std::ostream& out);

}  // namespace egotrack
