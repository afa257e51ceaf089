#include "egotrack/jobs/exclusion_rules.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <map>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/follow_words.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/spelled_time.h"
#include "egotrack/media/written_time.h"
#include "egotrack/models/model_files.h"
#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr double kNoEnd = std::numeric_limits<double>::max();
constexpr std::size_t kHeadBytes = 1 << 16;

TypedTime typed_time(const char* option, const std::string& text) {
  if (const auto time = parse_typed_time(text)) return *time;
  throw UsageError(
      std::format("{} needs a time such as 12:30, 2025-03-03 or \"2025-03-03 12:30\", with the year first. Got '{}'.",
                  option, text));
}

fs::path file_at(const Footage& footage, int frame) {
  return footage.recording.folder / footage.recording.frames[frame].file;
}

// Empty if the file cannot be read, as when its drive is unplugged.
std::string head_hash(const fs::path& file) {
  const std::string head = read_head(file, kHeadBytes);
  return head.empty() ? "" : sha256(head);
}

bool covers_clock(const Exclusion& rule, const Recording& recording, const Frame& frame) {
  if (frame.time_source == TimeSource::none || frame.time_source == TimeSource::elapsed) return false;
  if (rule.kind == Exclusion::Kind::dated)
    return recording.dated && rule.from_s <= frame.time_s && frame.time_s <= rule.to_s;
  const double time_s = std::fmod(frame.time_s, kSecondsPerDay);
  const bool begun = rule.from_s <= time_s, not_ended = time_s <= rule.to_s;
  return rule.from_s <= rule.to_s ? begun && not_ended : begun || not_ended;
}

}  // namespace

Exclusion clock_range(const std::string& from, const std::string& to) {
  constexpr double kJustBeforeS = 1e-4;
  if (from.empty() || to.empty()) throw UsageError("A range on the clock needs both --from and --to.");
  const TypedTime start = typed_time("--from", from), end = typed_time("--to", to);
  if (end.date_s && !start.date_s) throw UsageError("--to has a date, so --from needs one too.");
  const Exclusion rule{
      .kind = start.date_s ? Exclusion::Kind::dated : Exclusion::Kind::daily,
      .from_s = start.date_s.value_or(0) + start.time_s,
      .to_s = end.date_s.value_or(start.date_s.value_or(0)) + end.time_s + end.length_s - kJustBeforeS};
  if (start.date_s && rule.to_s < rule.from_s) {
    throw UsageError(std::format("--to {} is before --from {}. Past midnight, give --to its date.", to, from));
  }
  return rule;
}

Exclusion whole_file_at(const Footage& footage, int frame) {
  const fs::path file = file_at(footage, frame);
  const FileStamp& stamp = footage.stamps[frame];
  return {.to_s = kNoEnd,
          .file_name = file.filename().string(),
          .head_hash = FileStamp::of(file).bytes == stamp.bytes ? head_hash(file) : "",
          .bytes = stamp.bytes};
}

std::vector<int> frames_under(std::span<const Exclusion> rules, const Footage& footage) {
  std::multimap<std::int64_t, const Exclusion*> by_size;
  std::vector<const Exclusion*> by_clock, of_this_file;
  for (const Exclusion& rule : rules) {
    if (rule.kind == Exclusion::Kind::file) by_size.emplace(rule.bytes, &rule);
    if (rule.kind != Exclusion::Kind::file) by_clock.push_back(&rule);
  }

  const Recording& recording = footage.recording;
  std::vector<int> covered;
  for (int index = 0, first_of_file = 0; index < std::ssize(recording.frames); ++index) {
    const Frame& frame = recording.frames[index];
    if (index == 0 || frame.file != recording.frames[index - 1].file) {
      first_of_file = index;
      of_this_file.clear();
      for (auto [entry, end] = by_size.equal_range(footage.stamps[index].bytes); entry != end; ++entry) {
        const Exclusion &rule = *entry->second, here = whole_file_at(footage, index);
        const bool hashed = !rule.head_hash.empty() && !here.head_hash.empty();
        if (hashed ? rule.head_hash == here.head_hash : rule.file_name == here.file_name) of_this_file.push_back(&rule);
      }
    }
    const double in_file_s = frame.time_s - recording.frames[first_of_file].time_s;
    const auto in_file = [&](const Exclusion* rule) { return rule->from_s <= in_file_s && in_file_s <= rule->to_s; };
    const auto on_clock = [&](const Exclusion* rule) { return covers_clock(*rule, recording, frame); };
    if (std::ranges::any_of(of_this_file, in_file) || std::ranges::any_of(by_clock, on_clock)) covered.push_back(index);
  }
  return covered;
}

std::string describe(std::span<const Exclusion> order) {
  const Exclusion& first = order.front();
  const auto clock = [&](double time_s) {
    return (first.kind == Exclusion::Kind::dated ? iso_date(time_s) + ' ' : "") +
           time_of_day(std::floor(time_s), Precision::second);
  };
  if (first.kind != Exclusion::Kind::file) {
    return std::format("{} to {}{}", clock(first.from_s), clock(first.to_s),
                       first.kind == Exclusion::Kind::daily ? ", every day" : "");
  }
  const std::string name = valid_utf8(first.file_name);
  if (order.size() > 1) return std::format("{} and {}", name, counted(order.size() - 1, "more file"));
  if (first.to_s == kNoEnd)
    return first.from_s == 0 ? name : std::format("{}, from {} into it", name, moment_text(first.from_s));
  return std::format("{}, from {} to {} into it", name, moment_text(first.from_s), moment_text(first.to_s));
}

}  // namespace egotrack
