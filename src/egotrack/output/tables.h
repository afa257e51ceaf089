#pragma once

#include <array>

#include "egotrack/output/table.h"

// docs/tables.md describes them for users.
namespace egotrack {

const Table& people_table();
const Table& encounters_table();
const Table& events_table();
const Table& sightings_table();

const Table& frames_table();
const Table& days_table();
const Table& person_days_table();
const Table& epochs_table();
const Table& person_epochs_table();

// Those in a study's folder.
inline auto study_tables() {
  return std::array{&people_table(), &encounters_table(), &events_table(), &sightings_table()};
}

// Those that can be exported.
inline auto tidy_tables() {
  return std::array{&people_table(), &encounters_table(),  &events_table(), &sightings_table(),    &frames_table(),
                    &days_table(),   &person_days_table(), &epochs_table(), &person_epochs_table()};
}

}  // namespace egotrack
