#include "egotrack/jobs/merge_fit.h"

#include <algorithm>
#include <format>

#include "egotrack/jobs/track_settings.h"
#include "egotrack/study/study_targets.h"

namespace egotrack {

std::optional<std::string> other_analysis(const Study& part, const Study& study) {
  const std::optional<ModelSet> theirs = part.models(), ours = study.models();
  if (!theirs || !ours) return "has no models";
  if (!theirs->continues(*ours) || !ours->continues(*theirs)) {
    return std::format("was made with other models ({}) than the study ({})", theirs->name, ours->name);
  }
  if (changes_tracks(from_stored(part.settings()), from_stored(study.settings()))) {
    return "was tracked with other settings than the study";
  }
  return {};
}

std::optional<std::string> other_orders(const Study& part, RecordingId in_part, const Study& study,
                                        RecordingId in_study) {
  const Footage theirs = part.footage(in_part), ours = study.footage(in_study);
  if (theirs.recording.given != ours.recording.given || theirs.detections != ours.detections) {
    return std::format("was given another clock, turn or file of detections for {}", ours.recording.name);
  }
  // A part that found a turn has turned its boxes too.
  const auto same_target = [&](const FollowedTarget& a, const FollowedTarget& b) {
    if (a.method != b.method || a.start.frame != b.start.frame) return false;
    return a.start.box() == b.start.box() ||
           theirs.recording.frames.at(a.start.frame).turn != ours.recording.frames.at(b.start.frame).turn;
  };
  if (has_targets_only(part, in_part) != has_targets_only(study, in_study) ||
      !std::ranges::equal(targets_of(part, in_part), targets_of(study, in_study), same_target)) {
    return std::format("follows other targets in {}", ours.recording.name);
  }
  return {};
}

bool same_frames(const Footage& a, const Footage& b) {
  return std::ranges::equal(a.stamps, b.stamps, {}, &FileStamp::bytes, &FileStamp::bytes) &&
         std::ranges::equal(a.recording.frames, b.recording.frames, {}, &Frame::time_s, &Frame::time_s);
}

// Cameras use a name again, and at times with the same size. So a file is its place with its stamp, or its name and
// size with the time that it shows.
std::vector<FootageIndex::Key> FootageIndex::keys_of(const Footage& footage) {
  std::vector<Key> keys;
  const std::vector<Frame>& frames = footage.recording.frames;
  for (std::size_t number = 0; number < frames.size(); ++number) {
    if (number > 0 && frames[number].file == frames[number - 1].file) continue;
    const std::filesystem::path file = footage.recording.folder / frames[number].file;
    const FileStamp& stamp = footage.stamps[number];
    keys.emplace_back(file.string(), stamp.bytes, static_cast<double>(stamp.modified_ns));
    if (stamp.bytes > 0 && footage.recording.timed()) {
      keys.emplace_back(file.filename().string(), stamp.bytes, frames[number].time_s);
    }
  }
  return keys;
}

void FootageIndex::add(const Footage& footage) {
  for (Key& key : keys_of(footage)) owners_.emplace(std::move(key), count_);
  ++count_;
}

std::optional<int> FootageIndex::find(const Footage& footage) const {
  for (const Key& key : keys_of(footage)) {
    if (const auto owner = owners_.find(key); owner != owners_.end()) return owner->second;
  }
  return {};
}

}  // namespace egotrack
