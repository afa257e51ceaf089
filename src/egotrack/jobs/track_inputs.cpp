#include "egotrack/jobs/track_inputs.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/exchange/mot.h"
#include "egotrack/jobs/exclusion_retiming.h"
#include "egotrack/jobs/intake.h"
#include "egotrack/jobs/upright_footage.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

std::vector<std::vector<Detection>> read_given_faces(const fs::path& file, const Recording& recording) {
  std::vector<std::vector<Detection>> faces(recording.frames.size());
  for (const MotRow& row : read_mot(file)) {
    if (row.frame >= std::ssize(faces)) {
      throw Error(std::format("{}, line {}: frame {} is past the last of the {} photos in {}. Give that folder's file.",
                              file.string(), row.line, row.frame + 1, faces.size(), recording.folder.string()));
    }
    // Detectors score on scales of their own, and -1 means no score. Such a box is taken at the user's word.
    const bool on_our_scale = 0 <= row.confidence && row.confidence <= 1;
    faces[row.frame].push_back({.box = row.box, .score = on_our_scale ? static_cast<float>(row.confidence) : 1});
  }
  return faces;
}

Input with_detections(Footage footage, const fs::path& detections) {
  if (detections.empty()) return {std::move(footage)};
  auto faces = read_given_faces(detections, footage.recording);
  footage.detections = resolved(detections);
  footage.detections_stamp = FileStamp::of(detections);
  return {std::move(footage), std::move(faces)};
}

bool includes(const std::vector<Input>& inputs, RecordingId id) {
  return std::ranges::any_of(inputs, [&](const Input& input) { return input.id == id; });
}

std::vector<Input> inputs_of(std::vector<FoundFootage> found, const fs::path& detections) {
  if (!detections.empty() && !found.empty() && found.front().footage.recording.medium == Medium::video)
    throw UsageError("--detections holds the faces of a photo-stream, and cannot be used with a video.");
  const auto is_photos = [](const FoundFootage& one) { return one.footage.recording.medium == Medium::photos; };
  if (!detections.empty() && std::ranges::count_if(found, is_photos) > 1)
    throw UsageError("--detections holds the faces of one recording, and that folder has several. Name one of them.");
  std::vector<Input> inputs;
  for (FoundFootage& one : found) {
    inputs.push_back(with_detections(std::move(one.footage), inputs.empty() ? detections : fs::path()));
    inputs.back().id = one.id;
  }
  return inputs;
}

}  // namespace

std::vector<Source> scan_inputs(const TrackOptions& options, std::vector<FailedFile>& unreadable) {
  if (!options.detections.empty() && options.inputs.size() != 1) {
    throw UsageError("--detections holds the faces of one recording. Give exactly one folder with it.");
  }
  with_options({}, options.camera);
  for (const fs::path& output : {options.study, options.trace}) refuse_inside_inputs(output, options.inputs);
  std::vector<Source> sources = read_sources(options.inputs, unreadable);
  const bool may_be_refused = sources.size() > 1 || !options.detections.empty();
  if (may_be_refused && !Study::exists(options.study))
    inputs_of(take_in(sources, options.camera).recordings, options.detections);
  return sources;
}

std::vector<Input> recognise_inputs(std::span<const Source> sources, const TrackOptions& options, const Study& study,
                                    std::vector<std::string>& notices) {
  if (sources.empty()) return {};
  Intake intake = take_in(sources, options.camera, known_footage(study));
  std::ranges::move(intake.notices, std::back_inserter(notices));
  return inputs_of(std::move(intake.recordings), options.detections);
}

void add_study_inputs(std::vector<Input>& inputs, const Study& study, bool all, const CameraOptions& camera) {
  std::vector<RecordingEntry> entries = study.recordings();
  std::erase_if(entries,
                [&](const RecordingEntry& entry) { return includes(inputs, entry.id) || (entry.tracked && !all); });
  std::vector<RecordingId> ids(entries.size());
  std::ranges::transform(entries, ids.begin(), &RecordingEntry::id);
  for (FoundFootage& found : find_again(study, ids, camera)) {
    inputs.push_back(with_detections(std::move(found.footage), study.footage(*found.id).detections));
    inputs.back().id = found.id;
  }
  for (const RecordingEntry& entry : entries) {
    if (!entry.tracked || includes(inputs, entry.id)) continue;
    throw Error(std::format(
        "This change needs the footage of {} again, and it is no longer at {}. Put it back, or name its new place too.",
        entry.name, entry.source.string()));
  }
}

void save_input(Study& study, Input& input) {
  if (input.id) restore_found_turns(study, *input.id, input.footage);
  keep_exclusions(study, input.id, input.footage);
  if (input.id) {
    study.update_footage(*input.id, input.footage);
  } else {
    input.id = study.add_footage(input.footage);
  }
}

}  // namespace egotrack
