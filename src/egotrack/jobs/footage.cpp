#include "egotrack/jobs/footage.h"

#include <algorithm>
#include <set>
#include <span>

#include "egotrack/core/errors.h"
#include "egotrack/media/photo_stream.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

Footage scan_photos(const fs::path& source, const PhotoFiles& found) {
  Footage footage{.source = resolved(source), .recording = scan_photo_stream(found), .unread_files = found.unread};
  footage.recording.folder = resolved(footage.recording.folder);
  for (const Frame& frame : footage.recording.frames) {
    footage.stamps.push_back(FileStamp::of(footage.recording.folder / frame.file));
  }
  return footage;
}

Footage scan_one_video(const fs::path& file, const CameraSettings& clock) {
  const fs::path folder = resolved(fs::absolute(file).parent_path());
  Footage footage{.source = folder / file.filename()};
  try {
    footage.recording = scan_video(file, clock);
  } catch (const Error&) {
    footage.recording = {.name = file.stem().string(),
                         .dated = false,
                         .frames = {{.file = file.filename().string(), .time_source = TimeSource::none}},
                         .medium = Medium::video};
  }
  footage.recording.folder = folder;
  footage.stamps.assign(footage.recording.frames.size(), FileStamp::of(file));
  return footage;
}

// The first frame of each file.
std::span<const Frame> files_of(const Recording& recording) {
  return std::span(recording.frames).first(recording.medium == Medium::photos ? recording.frames.size() : 1);
}

// Cameras use a name again, but not at the same time. A file's own time says nothing, as a copy may change it.
bool share_a_shot(const Footage& a, const Footage& b, bool of_equal_size) {
  const auto identity = [&](const Footage& footage, std::size_t number) {
    const Frame& frame = footage.recording.frames[number];
    const bool own_time = frame.time_source == TimeSource::exif || frame.time_source == TimeSource::name;
    return std::tuple(frame.file, own_time ? frame.time_s : 0, of_equal_size ? footage.stamps[number].bytes : 0);
  };
  std::set<decltype(identity(a, 0))> shots;
  for (std::size_t number = 0; number < files_of(a.recording).size(); ++number) shots.insert(identity(a, number));
  for (std::size_t number = 0; number < files_of(b.recording).size(); ++number) {
    if (shots.contains(identity(b, number))) return true;
  }
  return false;
}

// As when every photo has been renamed.
bool share_a_time_and_size(const Footage& a, const Footage& b) {
  std::set<std::pair<double, std::int64_t>> shots;
  for (std::size_t number = 0; const Frame& frame : a.recording.frames) {
    const std::int64_t bytes = a.stamps[number++].bytes;
    if (frame.time_source != TimeSource::none) shots.emplace(frame.time_s, bytes);
  }
  for (std::size_t number = 0; const Frame& frame : b.recording.frames) {
    if (shots.contains({frame.time_s, b.stamps[number++].bytes})) return true;
  }
  return false;
}

// A broken copy may be replaced by a whole one. Another video of the same name has another size and another start.
bool same_video(const Footage& before, const Footage& now) {
  const Recording &old = before.recording, &found = now.recording;
  if (before.stamps.front().bytes == now.stamps.front().bytes || !old.timed()) return true;
  return (old.dated || old.truncated) && old.frames.front() == found.frames.front();
}

}  // namespace

fs::path resolved(const fs::path& path) {
  std::error_code unreadable;
  fs::path place = fs::weakly_canonical(fs::absolute(path), unreadable);
  if (unreadable) place = fs::absolute(path);
  return place.has_filename() ? place : place.parent_path();
}

bool lies_in(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(inner, outer).in2 == outer.end();
}

std::vector<Footage> scan_footage(const fs::path& path, const CameraSettings& clock,
                                  std::vector<FailedFile>* unreadable) {
  const PhotoFiles found = find_photos(path, unreadable);
  std::vector<Footage> all;
  if (!found.files.empty()) all.push_back(scan_photos(path, found));
  for (const std::string& video : found.videos) all.push_back(scan_one_video(found.folder / video, clock));
  return all;
}

// All the same names at other times mean that the camera's clock has been corrected.
bool same_recording(const Footage& before, const Footage& now) {
  if (before.recording.medium != Medium::photos) return same_video(before, now);
  return share_a_shot(before, now, false) || share_a_time_and_size(before, now) ||
         std::ranges::equal(before.recording.frames, now.recording.frames, {}, &Frame::file, &Frame::file);
}

bool moved_recording(const Footage& before, const Footage& now) { return share_a_shot(before, now, true); }

std::optional<Footage> find_again(const Footage& before) {
  const bool video = before.recording.medium != Medium::photos;
  if (video && FileStamp::of(before.source) == before.stamps.front()) return before;
  try {
    const PhotoFiles found = find_photos(before.source);
    if (!video && found.files.empty()) return {};
    Footage now = video ? scan_one_video(before.source, {}) : scan_photos(before.source, found);
    if (same_recording(before, now)) return now;
    return {};
  } catch (const Error&) {
    return {};
  }
}

bool share_a_file(const Recording& a, const Recording& b) {
  const bool a_inside = lies_in(a.folder, b.folder);
  if (!a_inside && !lies_in(b.folder, a.folder)) return false;
  if ((a.medium == Medium::photos) != (b.medium == Medium::photos)) return false;
  const Recording &inner = a_inside ? a : b, &outer = a_inside ? b : a;
  const fs::path below = inner.folder.lexically_relative(outer.folder);
  std::set<fs::path> files;
  for (const Frame& frame : files_of(inner)) files.insert((below / frame.file).lexically_normal());
  return std::ranges::any_of(files_of(outer), [&](const Frame& frame) { return files.contains(frame.file); });
}

}  // namespace egotrack
