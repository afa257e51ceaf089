#include "egotrack/jobs/exclusion_retiming.h"

#include <algorithm>
#include <map>

#include "egotrack/core/video_parts.h"
#include "egotrack/jobs/exclusion_rules.h"
#include "egotrack/jobs/footage.h"

namespace egotrack {
namespace {

constexpr double kNoVideoIsLongerS = 1e12;  // An end past this was left open.

// Where each frame is afterwards, or -1. A photo is known by its name and size. A video's file may be renamed or
// completed, so either will do for it, and so will being the only one.
std::vector<int> numbers_after(const Footage& before, const Footage& after) {
  const bool photos = before.recording.medium == Medium::photos;
  const std::vector<FilePart> old_parts = parts_of(before.recording), parts = parts_of(after.recording);
  std::map<std::string_view, const FilePart*> by_name;
  std::map<std::int64_t, const FilePart*> by_size;
  for (const FilePart& part : parts) {
    by_name.emplace(part.file, &part);
    by_size.emplace(after.stamps[part.frames.begin].bytes, &part);
  }
  const auto successor = [&](const FilePart& old) -> const FilePart* {
    const std::int64_t bytes = before.stamps[old.frames.begin].bytes;
    if (const auto named = by_name.find(old.file); named != by_name.end())
      return !photos || after.stamps[named->second->frames.begin].bytes == bytes ? named->second : nullptr;
    if (photos) return nullptr;
    if (old_parts.size() == 1 && parts.size() == 1) return &parts.front();
    return by_size.contains(bytes) ? by_size.at(bytes) : nullptr;
  };
  std::vector<int> numbers;
  for (const FilePart& old : old_parts) {
    const FilePart* now = successor(old);
    for (int place = 0; place < old.frames.size(); ++place)
      numbers.push_back(now && place < now->frames.size() ? now->frames.begin + place : -1);
  }
  return numbers;
}

// `frames` are rising.
void add_file_rules(const Footage& footage, const std::vector<int>& frames, int order, std::vector<Exclusion>& rules) {
  constexpr double kRoundingS = 1e-4;
  const std::vector<FilePart> parts = parts_of(footage.recording);
  for (int before = -1; const int frame : frames) {
    const int first = std::prev(std::ranges::upper_bound(parts, frame, {}, [](const FilePart& part) {
                        return part.frames.begin;
                      }))->frames.begin;
    const double in_file_s = footage.recording.frames[frame].time_s - footage.recording.frames[first].time_s;
    if (before < first || frame != before + 1) {
      rules.push_back(whole_file_at(footage, frame));
      rules.back().order = order;
      rules.back().from_s = std::max(in_file_s - kRoundingS, 0.0);
    }
    rules.back().to_s = in_file_s + kRoundingS;
    before = frame;
  }
}

void carry_rules(Study& study, const Footage& before, const Footage& retimed) {
  const std::vector<Exclusion> rules = exclusions_of(study);
  if (before.recording.frames == retimed.recording.frames) return;

  const std::vector<int> numbers = numbers_after(before, retimed);
  const auto is_within_video = [&](const Exclusion& rule) {
    return before.recording.medium != Medium::photos &&
           std::ranges::count(before.stamps, rule.bytes, &FileStamp::bytes);
  };
  std::vector<Exclusion> kept;
  for (const Exclusion& rule : rules) {
    const bool on_clock = rule.kind != Exclusion::Kind::file;
    std::vector<int> was, is;
    if (on_clock || is_within_video(rule)) {
      for (const int frame : frames_under({&rule, 1}, before)) was.push_back(numbers[frame]);
      std::erase(was, -1);
      std::ranges::sort(was);
      is = frames_under({&rule, 1}, retimed);
    }
    // A range on the clock stands, as it may have been meant for the right one. One within a video meant those frames.
    const bool fits =
        std::ranges::includes(is, was) && (on_clock || was.empty() || rule.to_s > kNoVideoIsLongerS || is == was);
    if (on_clock || fits) kept.push_back(rule);
    if (!fits) add_file_rules(retimed, was, rule.order, kept);
  }
  replace_exclusions(study, kept);
}

// `exclude` counts within a video that the study lacks as a player does. No range on the clock has met it yet.
Footage as_it_plays(const Footage& video) {
  Footage played{.source = video.source, .recording = {.folder = video.recording.folder, .medium = Medium::video}};
  played.recording.frames = read_card(video.source).videos.at(0).read().recording.frames;
  for (Frame& frame : played.recording.frames) frame.time_source = TimeSource::elapsed;
  played.stamps = stamps_of(played.recording);
  return played;
}

}  // namespace

void keep_exclusions(Study& study, std::optional<RecordingId> id, const Footage& retimed) {
  if (exclusions_of(study).empty()) return;
  if (id) return carry_rules(study, study.footage(*id), retimed);
  const Recording& recording = retimed.recording;
  if (recording.medium == Medium::time_lapse && recording.given.interval_s && recording.timed())
    carry_rules(study, as_it_plays(retimed), retimed);
}

}  // namespace egotrack
