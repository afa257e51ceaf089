#include "egotrack/jobs/exclusion_retiming.h"

#include <algorithm>
#include <map>

#include "egotrack/core/video_parts.h"
#include "egotrack/jobs/exclusion_rules.h"

namespace egotrack {
namespace {

constexpr double kNoVideoIsLongerS = 1e12;  // An end past this was left open.

// Where each frame is afterwards, or -1. A photo is known by its name and size, and a video's frame by its number.
std::vector<int> numbers_after(const Footage& before, const Footage& after) {
  const bool photos = before.recording.medium == Medium::photos;
  const auto key = [&](const Footage& footage, int frame) {
    return photos ? std::pair(footage.recording.frames[frame].file, footage.stamps[frame].bytes)
                  : std::pair(std::string(), std::int64_t{frame});
  };
  std::map<std::pair<std::string, std::int64_t>, int> by_key;
  for (int frame = 0; frame < std::ssize(after.stamps); ++frame) by_key.emplace(key(after, frame), frame);
  std::vector<int> numbers;
  for (int frame = 0; frame < std::ssize(before.stamps); ++frame) {
    const auto found = by_key.find(key(before, frame));
    numbers.push_back(found == by_key.end() ? -1 : found->second);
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

}  // namespace

void keep_exclusions(Study& study, RecordingId id, const Footage& retimed) {
  const std::vector<Exclusion> rules = exclusions_of(study);
  if (rules.empty()) return;
  const Footage before = study.footage(id);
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

}  // namespace egotrack
