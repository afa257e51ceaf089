#include "egotrack/jobs/export.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/core/letter_case.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/exchange/formats.h"
#include "egotrack/jobs/export_folder.h"
#include "egotrack/jobs/export_tables.h"
#include "egotrack/jobs/played_files.h"
#include "egotrack/jobs/track_settings.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

const ExportFormat& format_called(const std::string& name) {
  for (const ExportFormat& format : export_formats()) {
    if (format.name == lower_case(name)) return format;
  }
  throw UsageError(std::format("--to {}: there is no such format. Choose from: {}.", name, export_format_names()));
}

void check_is_no_input(const fs::path& file, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (std::error_code absent; !equivalent(file, input, absent)) continue;
    throw Error(std::format("{}: is one of the study's inputs. Give another folder to -o.", file.string()));
  }
}

std::vector<fs::path> export_as(const ExportFormat& format, const ExportRequest& request,
                                const Progress& progress) try {
  const Study study = Study::open_to_read(request.studies.front());
  const std::vector<RecordingId> ids = study.tracked_recordings();
  const std::vector<Analysis> analyses = study.analyses();
  const std::vector<Person> persons = study.linking().persons;
  const PersonLabels labels = labels_of(persons);
  const auto tiers = tiers_of(analyses, persons, from_stored(study.settings()).encounters);
  std::vector<PeopleInRecording> people = people_by_recording(analyses, persons);

  std::vector<std::vector<PlayedPart>> parts(ids.size());
  std::vector<ExportedFile> contents;
  std::vector<fs::path> files, inputs;
  const auto plan = [&](int recording, std::string name, std::span<const PlayedPart> its_parts) {
    contents.push_back(
        {people[recording], tiers[recording], labels, its_parts, weakly_canonical(absolute(request.folder))});
    const auto path = [&] { return request.folder / (name + std::string(format.extension)); };
    while (std::ranges::count(files, path()) > 0) name += '_';  // A recording may be called as another's chapter is.
    files.push_back(path());
  };
  for (int index = 0; index < ids.size(); ++index) {
    const Recording& recording = analyses[index].recording;
    people[index].boxes = request.boxes;
    inputs.push_back(study.footage(ids[index]).detections);
    if (recording.frames.empty() && format.uses_parts) continue;
    if (format.uses_parts) parts[index] = parts_to_play(study, ids[index], recording, format.longest_part_s);
    if (format.file_for == ExportFormat::FileFor::recording) {
      plan(index, recording.name, parts[index]);
    } else {
      for (const PlayedPart& part : parts[index]) plan(index, part.name, {&part, 1});
    }
  }
  // Two wearers' recordings often have the same name.
  const Ledger ledger = export_ledger(request.folder, std::filesystem::canonical(request.studies.front()));
  for (const fs::path& file : files) {
    check_is_no_input(file, inputs);
    if (!format.replaces_any_file) check_replaceable(file, ledger);
  }

  make_export_folder(request.folder);
  for (std::size_t index = 0; index < files.size(); ++index) {
    progress("Exporting", index, files.size());
    write_whole_file(files[index], [&](std::ostream& out) { format.write(out, contents[index]); });
    if (!format.replaces_any_file) ledger.note_written(files[index]);
  }
  return files;
} catch (...) {
  Study::rethrow_explained(request.studies.front());
}

}  // namespace

std::string export_format_names() {
  std::string names = "tables";
  for (const ExportFormat& format : export_formats()) names.append(", ").append(format.name);
  return names;
}

std::vector<PlayedPart> parts_to_play(const Study& study, RecordingId id, const Recording& recording,
                                      double longest_s) {
  const bool is_video = recording.medium != Medium::photos;
  return played_parts(recording, is_video ? played_files(study, id) : std::vector<PlayedFile>(), longest_s);
}

std::vector<fs::path> export_study(const ExportRequest& request, const Progress& progress) {
  if (request.folder.empty()) throw UsageError("The export needs a folder. Name one with -o.");
  if (lower_case(request.format) == "tables") {
    if (request.boxes) throw UsageError("--boxes: the tables have both faces and bodies. Leave it out.");
    return export_tables(request, progress);
  }
  const ExportFormat& format = format_called(request.format);
  if (request.studies.size() != 1) {
    throw UsageError(std::format("--to {} takes one study. Export each into a folder of its own.", format.name));
  }
  if (request.epoch_s || !request.tables.empty()) throw UsageError("--epoch and --tables go with --to tables alone.");
  return export_as(format, request, progress);
}

}  // namespace egotrack
