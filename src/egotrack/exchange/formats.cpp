#include "egotrack/exchange/formats.h"

#include <chrono>
#include <format>

// A format is a file in this folder that defines `ExportFormat <name>_format()`, and its line here.
// clang-format off
#define EGOTRACK_EXPORT_FORMATS(FORMAT) \
  FORMAT(mot)   \
  FORMAT(cvat)  \
  FORMAT(elan)  \
  FORMAT(boris)
// clang-format on

namespace egotrack {

#define EGOTRACK_DECLARED(name) ExportFormat name##_format();
#define EGOTRACK_LISTED(name) name##_format(),

EGOTRACK_EXPORT_FORMATS(EGOTRACK_DECLARED)

std::span<const ExportFormat> export_formats() {
  static const ExportFormat formats[] = {EGOTRACK_EXPORT_FORMATS(EGOTRACK_LISTED)};
  return formats;
}

std::string ExportedFile::start_of(const PlayedPart& part) const {
  using namespace std::chrono;
  const sys_seconds start{floor<seconds>(duration<double>(recording().frames[part.frames.begin].time_s))};
  const bool dated = recording().dated && recording().has_clock();
  return std::format("{:%FT%T}", dated ? start : floor<days>(system_clock::now()));
}

}  // namespace egotrack
