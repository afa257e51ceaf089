#include "egotrack/jobs/export.h"

#include <strings.h>

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/study/study.h"

namespace egotrack {
namespace {

const ExportFormat& format_called(const std::string& name) {
  for (const ExportFormat& format : export_formats()) {
    if (::strcasecmp(std::string(format.name).c_str(), name.c_str()) == 0) return format;
  }
  throw UsageError(std::format("--to {}: there is no such format. Choose from: {}.", name, export_format_names()));
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  create_directories(folder, failure);
  if (!failure) return;
  throw Error(std::format("{}: cannot be made a folder ({}). Give another to -o.", folder.string(), failure.message()));
}

}  // namespace

std::string export_format_names() {
  std::string names;
  for (const ExportFormat& format : export_formats()) names.append(names.empty() ? "" : ", ").append(format.name);
  return names;
}

std::vector<std::filesystem::path> export_study(const ExportRequest& request) {
  const ExportFormat& format = format_called(request.format);
  if (request.folder.empty()) throw UsageError("The export needs a folder. Name one with -o.");
  const Study study = Study::open_to_read(request.study);
  const std::vector<Analysis> analyses = study.analyses();

  make_folder(request.folder);
  std::vector<std::filesystem::path> files;
  for (PeopleInRecording& people : people_by_recording(analyses, study.linking().persons)) {
    people.boxes = request.boxes;
    files.push_back(request.folder / (people.analysis->recording.name + std::string(format.extension)));
    write_whole_file(files.back(), [&](std::ostream& out) { format.write(out, people); });
  }
  return files;
}

}  // namespace egotrack
