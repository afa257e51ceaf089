#include "egotrack/jobs/scan.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "egotrack/core/errors.h"
#include "egotrack/core/video_parts.h"
#include "egotrack/media/video.h"

namespace egotrack {
namespace {

bool is_footage(Role role) { return role == Role::photo || role == Role::video; }

std::vector<SkippedFiles> count_skipped(const std::vector<Source>& sources) {
  std::map<Role, SkippedFiles> by_role;
  for (const Source& source : sources) {
    for (const CardFile& file : source.card.files) {
      if (is_footage(file.role)) continue;
      if (!by_role.contains(file.role)) by_role[file.role] = {file.role, 0, source.card.folder / file.path};
      ++by_role[file.role].count;
    }
  }
  std::vector<SkippedFiles> skipped;
  skipped.reserve(by_role.size());
  for (const auto& [role, files] : by_role) skipped.push_back(files);
  return skipped;
}

std::string origin_of(const TimeClues& photo, TimeSource source) {
  if (source == TimeSource::log) return photo.log;
  if (source == TimeSource::name) return "path";
  if (source != TimeSource::exif) return "";
  return photo.exif.from_xmp ? "xmp" : photo.exif.taken_s ? "exif" : "exif-datetime";
}

std::optional<ScannedTime> time_of(const FoundFootage& found, const Frame& frame, const CardFile& file) {
  const Recording& recording = found.footage.recording;
  if (!recording.timed()) return std::nullopt;
  ScannedTime time{frame.time_s, frame.time_source, found.time_origin, recording.utc_offset_s};
  if (file.role != Role::photo) return time;
  time.origin = origin_of(file.clues, frame.time_source);
  if (!time.utc_offset_s && file.clues.exif.taken_s == frame.time_s) time.utc_offset_s = file.clues.exif.zone_s;
  return time;
}

void measure(ScannedFile& file) try {
  if (is_video(file.path) || file.role == Role::proxy) {
    const std::optional<VideoHeader> header = read_video_header(file.path);
    if (header) std::tie(file.shape, file.length_s) = std::pair(header->shape, header->length_s);
  } else if (file.shape.width == 0 && (file.role == Role::photo || file.role == Role::thumbnail)) {
    file.shape = photo_shape(file.path);
  }
} catch (const Error&) {
  file.shape = {};
}

void add_turn(PictureShape& shape, int turn) {
  shape.turn = (shape.turn + turn) % 360;
  if (turn % 180 != 0) std::swap(shape.width, shape.height);
}

std::vector<ScannedFile> describe_files(const std::vector<Source>& sources, const Intake& intake) {
  std::vector<ScannedFile> files;
  std::unordered_map<std::string, std::pair<std::size_t, const CardFile*>> by_path;
  for (const Source& source : sources) {
    for (const CardFile& file : source.card.files) {
      const std::filesystem::path path = source.card.folder / file.path;
      if (by_path.try_emplace(path, files.size(), &file).second) files.push_back({path, file.role, file.shape});
    }
  }
  tbb::parallel_for_each(files, measure);

  for (int number = 0; const FoundFootage& found : intake.recordings) {
    const Recording& recording = found.footage.recording;
    for (const auto& [name, frames] : parts_of(recording)) {
      const auto listed = by_path.find(recording.folder / name);
      if (listed == by_path.end()) continue;
      ScannedFile& file = files[listed->second.first];
      const Frame& first = recording.frames[frames.begin];
      std::tie(file.recording, file.frames) = std::pair(number, frames);
      file.time = time_of(found, first, *listed->second.second);
      add_turn(file.shape, first.turn);
    }
    ++number;
  }
  for (const auto& [copy, original] : intake.copies) {
    if (const auto listed = by_path.find(copy); listed != by_path.end()) files[listed->second.first].copy_of = original;
  }

  std::ranges::stable_sort(files, {}, [&](const ScannedFile& file) {
    const bool dated = file.time && intake.recordings[file.recording].footage.recording.dated;
    return std::tuple(file.recording < 0, !dated, dated ? file.time->time_s : 0, file.recording, file.frames.begin);
  });
  return files;
}

void note_damage(const Source& source, std::vector<FailedFile>& failed) {
  for (std::size_t i = 0; i < source.videos.size(); ++i) {
    if (!source.videos[i].damage.empty())
      failed.push_back({source.card.folder / source.card.videos[i].files.front(), source.videos[i].damage});
  }
}

}  // namespace

ScanSummary scan(const ScanRequest& request) {
  with_options({}, request.camera);
  ScanSummary summary;
  const std::vector<Source> sources = read_sources(request.inputs, summary.failed);
  for (const Source& source : sources) note_damage(source, summary.failed);
  summary.intake = take_in(sources, request.camera);
  summary.skipped = count_skipped(sources);
  if (request.lists_files) summary.files = describe_files(sources, summary.intake);
  return summary;
}

}  // namespace egotrack
