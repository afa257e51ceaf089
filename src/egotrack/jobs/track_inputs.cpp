#include "egotrack/jobs/track_inputs.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/exchange/mot.h"
#include "egotrack/media/photo_stream.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// One spelling for each place, whether or not it exists.
fs::path resolved(const fs::path& path) {
  std::error_code unreadable;
  fs::path place = fs::weakly_canonical(fs::absolute(path), unreadable);
  if (unreadable) place = fs::absolute(path);
  return place.has_filename() ? place : place.parent_path();
}

bool lies_in(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(inner, outer).in2 == outer.end();
}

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

Footage scan_footage(const fs::path& source) {
  const PhotoFiles found = find_photos(source);
  Footage footage{.source = resolved(source), .recording = scan_photo_stream(found), .unread_files = found.unread};
  footage.recording.folder = resolved(footage.recording.folder);
  for (const Frame& frame : footage.recording.frames) {
    footage.stamps.push_back(FileStamp::of(footage.recording.folder / frame.file));
  }
  return footage;
}

Input with_detections(Footage footage, const fs::path& detections) {
  if (detections.empty()) return {std::move(footage)};
  auto faces = read_given_faces(detections, footage.recording);
  footage.detections = resolved(detections);
  footage.detections_stamp = FileStamp::of(detections);
  return {std::move(footage), std::move(faces)};
}

// Cameras use a name again, but not at the same time. A file's own time says nothing, as a copy may change it.
bool share_a_photo(const Footage& a, const Footage& b, bool of_equal_size) {
  const auto identity = [&](const Footage& footage, int number) {
    const Frame& frame = footage.recording.frames[number];
    const bool own_time = frame.time_source == TimeSource::exif || frame.time_source == TimeSource::name;
    return std::tuple(frame.file, own_time ? frame.time_s : 0, of_equal_size ? footage.stamps[number].bytes : 0);
  };
  std::set<decltype(identity(a, 0))> photos;
  for (int number = 0; number < std::ssize(a.stamps); ++number) photos.insert(identity(a, number));
  for (int number = 0; number < std::ssize(b.stamps); ++number) {
    if (photos.contains(identity(b, number))) return true;
  }
  return false;
}

// For two scans of one place. All the same names at other times mean that the camera's clock has been corrected.
bool same_recording(const Footage& a, const Footage& b) {
  return share_a_photo(a, b, false) ||
         std::ranges::equal(a.recording.frames, b.recording.frames, {}, &Frame::file, &Frame::file);
}

bool includes(const std::vector<Input>& inputs, RecordingId id) {
  return std::ranges::any_of(inputs, [&](const Input& input) { return input.id == id; });
}

// Nothing if its folder is gone, is empty as an unplugged drive leaves it, or now holds another card's photos.
std::optional<Footage> find_again(const Footage& before) {
  try {
    Footage now = scan_footage(before.source);
    if (same_recording(before, now)) return now;
    return {};
  } catch (const Error&) {
    return {};
  }
}

void refuse_shared_photos(const Footage& a, const Footage& b) {
  const bool a_inside = lies_in(a.recording.folder, b.recording.folder);
  if (!a_inside && !lies_in(b.recording.folder, a.recording.folder)) return;
  const Recording &inner = (a_inside ? a : b).recording, &outer = (a_inside ? b : a).recording;
  const fs::path below = inner.folder.lexically_relative(outer.folder);
  std::set<fs::path> files;
  for (const Frame& frame : inner.frames) files.insert((below / frame.file).lexically_normal());
  if (std::ranges::none_of(outer.frames, [&](const Frame& frame) { return files.contains(frame.file); })) return;
  throw UsageError(std::format("{} and {} share photos, which would count twice. Keep to one of them in a study.",
                               a.source.string(), b.source.string()));
}

// After `monday/*.jpg`, each photo would be a recording, in which nobody stays long enough to be a companion.
void refuse_loose_photos(std::span<const fs::path> inputs) {
  std::map<fs::path, fs::path> first_in;
  for (const fs::path& input : inputs) {
    if (std::error_code unreadable; !fs::is_regular_file(input, unreadable)) continue;
    const fs::path folder = resolved(fs::absolute(input).parent_path());
    if (first_in.emplace(folder, input.filename()).first->second == input.filename()) continue;
    throw UsageError(
        std::format("Each file in {} would be a recording of its own. Name that folder instead.", folder.string()));
  }
}

}  // namespace

std::vector<Input> scan_inputs(const TrackOptions& options) {
  if (!options.detections.empty() && options.inputs.size() != 1) {
    throw UsageError("--detections holds the faces of one recording. Give exactly one folder with it.");
  }
  refuse_loose_photos(options.inputs);
  std::vector<Input> inputs;
  std::set<fs::path> seen;
  for (const fs::path& folder : options.inputs) {
    if (folder.empty()) throw UsageError("An input's name is empty. Name a folder of photos.");
    if (!seen.insert(resolved(folder)).second) continue;
    for (const fs::path& output : {options.study, options.trace}) {
      if (output.empty() || !lies_in(resolved(output), resolved(folder))) continue;
      throw UsageError(std::format("{} is inside the input {}, which is never written to. Choose a place outside it.",
                                   output.string(), folder.string()));
    }
    Input input = with_detections(scan_footage(folder), options.detections);
    for (const Input& other : inputs) refuse_shared_photos(input.footage, other.footage);
    inputs.push_back(std::move(input));
  }
  return inputs;
}

void recognise_inputs(std::vector<Input>& inputs, const Study& study) {
  for (const RecordingEntry& entry : study.recordings()) {
    const Footage known = study.footage(entry.id);
    std::error_code unreadable;
    const bool gone = !fs::exists(known.recording.folder / known.recording.frames.front().file, unreadable);
    const auto same = std::ranges::find_if(inputs, [&](const Input& input) {
      if (input.id) return false;
      if (input.footage.source == entry.source) return same_recording(input.footage, known);
      return gone && share_a_photo(input.footage, known, true);
    });
    if (same != inputs.end()) {
      same->id = entry.id;
      same->footage.recording.name = entry.name;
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
          "This change needs the photos of {} again, and they are no longer in {}. Put them back, or name their new "
          "folder too.",
          entry.name, entry.source.string()));
    }
  }
}

}  // namespace egotrack
