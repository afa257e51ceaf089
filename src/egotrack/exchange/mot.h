#pragma once

#include <filesystem>
#include <ostream>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/exchange/boxes.h"

namespace egotrack {

// One line of a MOTChallenge file. The file counts frames and pixels from 1; this counts both from 0.
struct MotRow {
  int frame = 0;
  int id = -1;  // -1 in a file of detections.
  Box box;
  double confidence = 1;  // In a truth, 0 means "do not count this box".
  int category = -1;      // The class, in a truth: 1 is a person to track. -1 where the file gives none.
  int line = 0;           // Where it was read, for messages.
};

// The rows of detections, results or truth, in the file's order. Throws Error, naming the line, for one it cannot read.
std::vector<MotRow> read_mot(const std::filesystem::path& file);

// A row for each sighting that has the box to write, by frame and then by person. The ids are the persons' numbers.
std::vector<MotRow> mot_rows(const PeopleInRecording& people);
void write_mot(std::ostream& out, const PeopleInRecording& people);

}  // namespace egotrack
