#include "egotrack/jobs/footage.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/core/video_parts.h"
#include "egotrack/media/video.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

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

fs::path resolved(const fs::path& path) {
  std::error_code unreadable;
  fs::path place = fs::weakly_canonical(fs::absolute(path), unreadable);
  if (unreadable) place = fs::absolute(path);
  return place.has_filename() ? place : place.parent_path();
}

bool lies_in(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(inner, outer).in2 == outer.end();
}

ReadVideo read_or_note_damage(const Card& card, const CardVideo& video) {
  ReadVideo read;
  try {
    read.take = video.read();
  } catch (const Error& damage) {
    const fs::path file = card.folder / video.files.front();
    read.take.recording = {.name = file.stem(),
                           .folder = resolved(file.parent_path()),
                           .dated = false,
                           .frames = {{.file = file.filename(), .time_source = TimeSource::none}},
                           .medium = Medium::video};
    read.damage = FailedFile::from_message(file, damage.what()).cause;
  }
  read.stamps = stamps_of(read.take.recording);
  return read;
}

Source read_source(const fs::path& path) {
  Source source{.path = resolved(path), .card = read_card(path)};
  const Card& card = source.card;
  source.name = fs::is_directory(path) ? card.folder.filename() : path.stem();
  source.stamps.resize(card.files.size());
  tbb::parallel_for(std::size_t{0}, card.files.size(), [&](std::size_t i) {
    if (card.files[i].role == Role::photo) source.stamps[i] = FileStamp::of(card.folder / card.files[i].path);
  });
  source.videos.resize(card.videos.size());
  tbb::parallel_for(std::size_t{0}, card.videos.size(),
                    [&](std::size_t i) { source.videos[i] = read_or_note_damage(card, card.videos[i]); });
  return source;
}

std::vector<Source> read_sources(std::span<const fs::path> paths, std::vector<FailedFile>& unreadable) {
  if (std::ranges::any_of(paths, &fs::path::empty))
    throw UsageError("An input's name is empty. Name a video or a folder of photos.");
  refuse_loose_photos(paths);
  std::vector<Source> sources;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    try {
      if (seen.contains(resolved(path))) continue;
      seen.insert(sources.emplace_back(read_source(path)).path);
      std::ranges::copy(sources.back().card.unreadable, std::back_inserter(unreadable));
    } catch (const Error& error) {
      if (sources.empty() && &path == &paths.back()) throw;
      unreadable.push_back(FailedFile::from_message(path, error.what()));
    }
  }
  return sources;
}

std::vector<KnownFootage> known_footage(const Study& study) {
  std::vector<KnownFootage> known;
  for (const RecordingEntry& entry : study.recordings()) known.push_back({entry.id, study.footage(entry.id)});
  return known;
}

std::vector<FileStamp> stamps_of(const Recording& recording) {
  std::vector<FileStamp> stamps;
  for (const auto& [file, frames] : parts_of(recording))
    stamps.resize(frames.end, FileStamp::of(recording.folder / file));
  return stamps;
}

std::vector<std::pair<std::string_view, int>> places_in_files(const Recording& recording) {
  std::vector<std::pair<std::string_view, int>> places;
  places.reserve(recording.frames.size());
  for (const FilePart& part : parts_of(recording)) {
    for (int frame = part.frames.begin; frame < part.frames.end; ++frame)
      places.emplace_back(recording.frames[frame].file, frame - part.frames.begin);
  }
  return places;
}

void refuse_inside_inputs(const fs::path& output, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (input.empty() || output.empty() || !lies_in(resolved(output), resolved(input))) continue;
    throw UsageError(std::format("{} is inside the input {}, which is never written to. Choose a place outside it.",
                                 output.string(), input.string()));
  }
}

bool is_gone(const Footage& footage) {
  const Recording& recording = footage.recording;
  const std::int64_t bytes = FileStamp::of(recording.folder / recording.frames.front().file).bytes;
  return bytes < 0 || bytes != footage.stamps.front().bytes;
}

}  // namespace egotrack
