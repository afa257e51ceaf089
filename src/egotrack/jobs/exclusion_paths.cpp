#include "egotrack/jobs/exclusion_paths.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/core/video_parts.h"
#include "egotrack/jobs/exclusion_rules.h"
#include "egotrack/jobs/follow_words.h"
#include "egotrack/jobs/study_clocks.h"
#include "egotrack/media/video.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// Some frames of some footage.
struct Chosen {
  Footage footage;
  std::vector<int> frames;
};

bool ends_with(const fs::path& file, const fs::path& tail) {
  return file.generic_string().ends_with('/' + tail.lexically_normal().generic_string());
}

// What the study has at a path, or under that name as its tables give it. The footage need not be plugged in.
std::vector<Chosen> find_in_study(const Study& study, const fs::path& path) {
  const fs::path place = resolved(path);
  const bool by_name = path.is_relative() && !fs::exists(path);
  std::vector<Chosen> found;
  for (const RecordingEntry& entry : study.recordings()) {
    Chosen chosen{study.footage(entry.id)};
    const Recording& recording = chosen.footage.recording;
    for (int frame = 0; frame < std::ssize(recording.frames); ++frame) {
      const fs::path file = recording.folder / recording.frames[frame].file;
      if (lies_in(file, place) || (by_name && (path == recording.name || ends_with(file, path))))
        chosen.frames.push_back(frame);
    }
    if (!chosen.frames.empty()) found.push_back(std::move(chosen));
  }
  if (by_name && found.size() > 1) {
    throw UsageError(std::format("{} is in both {} and {}. Give its folder too.", path.string(),
                                 found[0].footage.recording.name, found[1].footage.recording.name));
  }
  return found;
}

// A video's times in the study rest on the settings that it was tracked with.
void take_clock(const Study& study, Footage& video) {
  Recording& recording = video.recording;
  const std::vector<FilePart> parts = parts_of(recording);
  for (const RecordingEntry& entry : study.recordings()) {
    if (!is_video(entry.source)) continue;
    const Footage known = study.footage(entry.id);
    for (const auto& [file, theirs] : parts_of(known.recording)) {
      const auto part = std::ranges::find(parts, file, &FilePart::file);
      if (part == parts.end() || part->frames.size() != theirs.size() ||
          video.stamps[part->frames.begin].bytes != known.stamps[theirs.begin].bytes)
        continue;
      std::copy_n(&known.recording.frames[theirs.begin], theirs.size(), &recording.frames[part->frames.begin]);
      recording.medium = known.recording.medium;
    }
    if (entry.source == video.source && known.stamps.size() == video.stamps.size()) return;
  }
}

// Every file, copies too, on the clock that the study has for it.
std::vector<Footage> footage_at(const fs::path& path, const std::optional<Study>& study) {
  const Source source = read_source(path);
  if (!source.card.unreadable.empty()) {
    const auto& [file, cause] = source.card.unreadable.front();
    throw Error(std::format("{}: {}", file, cause));
  }
  const std::vector<KnownFootage> known = study ? known_footage(*study) : std::vector<KnownFootage>{};
  std::vector<const Footage*> footage(known.size());
  std::ranges::transform(known, footage.begin(), [](const KnownFootage& one) { return &one.footage; });
  const StudyClocks clocks(footage);

  std::vector<Footage> all;
  for (const PhotoStream& stream : sort_into_streams(photos_of(source.card), {}))
    all.push_back({source.path, clocks.recording_of(source.card, stream.photos)});
  for (const auto& [take, damage, stamps] : source.videos)
    all.push_back({take.recording.folder / take.recording.frames.front().file, on_wearers_clock(take, {})});
  for (Footage& one : all) one.stamps = stamps_of(one.recording);
  return all;
}

std::vector<Chosen> find_on_disk(const fs::path& path, const std::optional<Study>& study) {
  std::vector<Chosen> found;
  for (Footage& footage : footage_at(path, study)) {
    if (study && footage.recording.medium != Medium::photos) take_clock(*study, footage);
    Chosen& chosen = found.emplace_back(std::move(footage));
    // One chapter leads to its whole recording.
    for (int frame = 0; const Frame& one : chosen.footage.recording.frames) {
      if (!is_video(path) || one.file == path.filename()) chosen.frames.push_back(frame);
      ++frame;
    }
  }
  return found;
}

// The times count from the first frame that was chosen. Only a range with an end runs on into chapters that were not.
void add_video(const ExcludeRequest& request, const Chosen& chosen, std::vector<Exclusion>& rules) {
  const Footage& video = chosen.footage;
  const std::vector<Frame>& frames = video.recording.frames;
  const int first = chosen.frames.front(), last = request.to.empty() ? chosen.frames.back() : frames.size() - 1;
  const std::size_t before = rules.size();
  for (const auto& [file, own] : parts_of(video.recording)) {
    if (own.begin < first || own.begin > last) continue;
    const double start_s = frames[own.begin].time_s - frames[first].time_s;
    Exclusion rule = whole_file_at(video, own.begin);
    if (!request.from.empty()) rule.from_s = std::max(parse_moment(request.from, "--from") - start_s, 0.0);
    if (!request.to.empty()) rule.to_s = parse_moment(request.to, "--to") - start_s;
    if (!frames_under({&rule, 1}, video).empty()) rules.push_back(rule);
  }
  if (rules.size() > before) return;
  throw UsageError(std::format("{} lasts {}, and has no frame in that range. Count --from and --to from its start.",
                               frames[first].file, moment_text(frames[last].time_s - frames[first].time_s)));
}

// A range is turned into the files that lie in it now, so that it cannot reach the next card at the same place.
void add_files(const ExcludeRequest& request, Chosen chosen, std::vector<Exclusion>& rules) {
  const Recording& recording = chosen.footage.recording;
  if (!request.from.empty() || !request.to.empty()) {
    const Exclusion range = clock_range(request.from, request.to);
    const std::vector<int> in_range = frames_under({&range, 1}, chosen.footage);
    std::erase_if(chosen.frames, [&](int frame) { return !std::ranges::binary_search(in_range, frame); });
  }
  for (const auto& [file, own] : parts_of(recording)) {
    const auto end = std::ranges::lower_bound(chosen.frames, own.end);
    for (auto begin = std::ranges::lower_bound(chosen.frames, own.begin), frame = begin; frame != end; ++frame) {
      const bool goes_on = frame != begin && *frame == frame[-1] + 1;
      if (!goes_on) rules.push_back(whole_file_at(chosen.footage, *frame));
      if (recording.medium == Medium::photos) continue;
      rules.back().to_s = recording.frames[*frame].time_s - recording.frames[own.begin].time_s;
      if (!goes_on) rules.back().from_s = rules.back().to_s;
    }
  }
}

}  // namespace

std::vector<Exclusion> exclusions_for(const ExcludeRequest& request, const std::optional<Study>& study,
                                      std::vector<std::string>& notices) {
  if (request.paths.empty()) return {clock_range(request.from, request.to)};
  std::vector<Exclusion> rules;
  for (const fs::path& path : request.paths) {
    if (path.empty()) throw UsageError("A name is empty. Name a photo, a video or a folder.");
    std::vector<Chosen> found = study && !fs::exists(path) ? find_in_study(*study, path) : std::vector<Chosen>{};
    if (found.empty()) found = find_on_disk(path, study);
    const std::size_t before = rules.size();
    for (Chosen& chosen : found) {
      const bool video_named =
          chosen.footage.recording.medium != Medium::photos && found.size() == 1 && !fs::is_directory(path);
      if (video_named && request.to.empty() && chosen.frames.size() < chosen.footage.stamps.size()) {
        notices.push_back(std::format("{} is one file of the recording {}, whose others this does not withdraw.",
                                      path.string(), chosen.footage.recording.name));
      }
      video_named ? add_video(request, chosen, rules) : add_files(request, std::move(chosen), rules);
    }
    if (rules.size() == before) {
      throw UsageError(std::format("Nothing in {} was taken from {} to {}. Check the times.", path.string(),
                                   request.from, request.to));
    }
  }
  return rules;
}

}  // namespace egotrack
