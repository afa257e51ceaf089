#include "egotrack/exchange/played_parts.h"

#include <format>

#include "egotrack/people/timeline.h"

namespace egotrack {
namespace {

std::int64_t whole_ms(double seconds) { return std::llround(seconds * 1000); }

std::vector<PlayedPart> parts_of_photos(const Recording& recording, double longest_s) {
  const Timeline timeline(recording);
  std::vector<PlayedPart> parts;
  double origin_s = 0;
  for (int frame = 0; frame < recording.frames.size(); ++frame) {
    const double start_s = timeline.start_s(frame).value_or(frame), end_s = timeline.end_s(frame).value_or(start_s + 1);
    if (parts.empty() || end_s - origin_s >= longest_s) {
      parts.push_back({.name = std::format("part{}", parts.size() + 1), .frames = {frame, frame}});
      origin_s = start_s;
    }
    parts.back().frames.end = frame + 1;
    parts.back().shown_ms.push_back({whole_ms(start_s - origin_s), whole_ms(end_s - origin_s)});
  }
  return parts;
}

PlayedPart part_of_video(const Recording& recording, const PlayedFile& file) {
  PlayedPart part{.name = std::filesystem::path(file.file).stem(), .frames = file.frames};
  if (!recording.folder.empty()) part.video = recording.folder / file.file;
  for (int index = 0; index < file.frames.size(); ++index) {
    part.shown_ms.push_back({whole_ms(file.times_s[index]), whole_ms(file.times_s[index + 1])});
  }
  return part;
}

}  // namespace

std::vector<PlayedPart> played_parts(const Recording& recording, std::span<const PlayedFile> files, double longest_s) {
  std::vector<PlayedPart> parts;
  if (recording.medium == Medium::photos) parts = parts_of_photos(recording, longest_s);
  for (const PlayedFile& file : files) parts.push_back(part_of_video(recording, file));
  for (PlayedPart& part : parts) part.name = parts.size() == 1 ? recording.name : recording.name + '-' + part.name;
  return parts;
}

}  // namespace egotrack
