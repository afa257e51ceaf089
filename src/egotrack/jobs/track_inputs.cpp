#include "egotrack/jobs/track_inputs.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/exchange/mot.h"
#include "egotrack/jobs/footage.h"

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

void refuse_shared_photos(const Footage& a, const Footage& b) {
  if (!share_a_file(a.recording, b.recording)) return;
  throw UsageError(std::format("{} and {} share photos, which would count twice. Keep to one of them in a study.",
                               a.source.string(), b.source.string()));
}

// After `monday/*.jpg`, each photo would be a recording, in which nobody stays long enough to be a companion.
void refuse_loose_photos(std::span<const fs::path> inputs) {
  std::map<fs::path, fs::path> first_in;
  for (const fs::path& input : inputs) {
    if (std::error_code unreadable; is_video(input) || !fs::is_regular_file(input, unreadable)) continue;
    const fs::path folder = resolved(fs::absolute(input).parent_path());
    if (first_in.emplace(folder, input.filename()).first->second == input.filename()) continue;
    throw UsageError(
        std::format("Each file in {} would be a recording of its own. Name that folder instead.", folder.string()));
  }
}

}  // namespace

std::vector<Input> scan_inputs(const TrackOptions& options, std::vector<FailedFile>& unreadable) {
  if (!options.detections.empty() && options.inputs.size() != 1) {
    throw UsageError("--detections holds the faces of one recording. Give exactly one folder with it.");
  }
  if (options.interval_s && !(*options.interval_s > 0 && *options.interval_s <= 600)) {
    throw UsageError(std::format("--interval must be above 0 and at most 600 seconds, not {}.", *options.interval_s));
  }
  refuse_loose_photos(options.inputs);
  std::vector<Input> inputs;
  std::set<fs::path> seen;
  for (const fs::path& folder : options.inputs) {
    if (folder.empty()) throw UsageError("An input's name is empty. Name a video or a folder of photos.");
    for (const fs::path& output : {options.study, options.trace}) {
      if (output.empty() || !lies_in(resolved(output), resolved(folder))) continue;
      throw UsageError(std::format("{} is inside the input {}, which is never written to. Choose a place outside it.",
                                   output.string(), folder.string()));
    }
    std::vector<Footage> found;
    try {
      found = scan_footage(folder, {.interval_s = options.interval_s}, &unreadable);
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      if (inputs.empty() && &folder == &options.inputs.back()) throw;
      unreadable.push_back(FailedFile::from_message(folder, error.what()));
      continue;
    }
    if (!options.detections.empty() && found.front().recording.medium == Medium::video) {
      throw UsageError("--detections holds the faces of a photo-stream, and cannot be used with a video.");
    }
    for (Footage& footage : found) {
      if (!seen.insert(footage.source).second) continue;
      for (const Input& other : inputs) refuse_shared_photos(footage, other.footage);
      inputs.push_back(with_detections(std::move(footage), inputs.empty() ? options.detections : fs::path()));
    }
  }
  return inputs;
}

void recognise_inputs(std::vector<Input>& inputs, const Study& study, bool retimed) {
  for (const RecordingEntry& entry : study.recordings()) {
    const Footage known = study.footage(entry.id);
    std::error_code unreadable;
    const bool gone = !fs::exists(known.recording.folder / known.recording.frames.front().file, unreadable);
    const auto same = std::ranges::find_if(inputs, [&](const Input& input) {
      if (input.id) return false;
      if (input.footage.source == entry.source) return same_recording(known, input.footage);
      return gone && moved_recording(known, input.footage);
    });
    if (same != inputs.end()) {
      same->id = entry.id;
      Recording& recording = same->footage.recording;
      recording.name = entry.name;
      // The video's times rest on the interval that was given, and on this computer's time zone, when it was added.
      if (recording.medium != Medium::photos && !retimed &&
          same->footage.stamps.front().bytes == known.stamps.front().bytes && known.recording.timed()) {
        const fs::path folder = recording.folder;
        recording = known.recording;
        recording.folder = folder;
        same->footage.stamps.resize(recording.frames.size(), same->footage.stamps.front());
      }
    } else if (!gone) {
      for (const Input& input : inputs) {
        if (input.footage.source != entry.source) refuse_shared_photos(input.footage, known);
      }
    }
  }
}

void add_study_inputs(std::vector<Input>& inputs, const Study& study, bool all) {
  for (const RecordingEntry& entry : study.recordings()) {
    if (includes(inputs, entry.id) || (entry.tracked && !all)) continue;
    const Footage known = study.footage(entry.id);
    if (std::optional<Footage> found = find_again(known)) {
      found->recording.name = entry.name;
      inputs.push_back(with_detections(std::move(*found), known.detections));
      inputs.back().id = entry.id;
    } else if (entry.tracked) {
      throw Error(std::format(
          "This change needs the footage of {} again, and it is no longer at {}. Put it back, or name its new "
          "place too.",
          entry.name, entry.source.string()));
    }
  }
}

}  // namespace egotrack
