#include "egotrack/jobs/study_clocks.h"

#include <algorithm>

#include "egotrack/jobs/footage_likeness.h"

namespace egotrack {

StudyClocks::StudyClocks(const std::vector<const Footage*>& known) {
  for (const Footage* footage : known) {
    if (footage->recording.medium != Medium::photos) continue;
    for (int frame = 0; frame < std::ssize(footage->stamps); ++frame) {
      const PhotoFacts photo = photo_facts(*footage, frame);
      by_name_and_size_.emplace(std::pair(std::string(photo.name()), photo.stamp.bytes), Place{footage, frame});
    }
  }
}

Recording StudyClocks::recording_of(const Card& card, const CardPhotos& photos) const {
  const Take plain = take_in_name_order(photos, {});
  std::map<std::string, Frame> known_frames;
  std::map<const Footage*, int> votes;
  for (std::size_t i = 0; i < photos.size() && !by_name_and_size_.empty(); ++i) {
    const std::filesystem::path file = card.folder / photos[i]->path;
    const PhotoFacts photo{file, FileStamp::of(file),
                           own_time(plain.recording, plain.recording.frames[i], plain.in_utc)};
    for (auto [entry, end] = by_name_and_size_.equal_range({file.filename(), photo.stamp.bytes}); entry != end;
         ++entry) {
      const auto [footage, frame] = entry->second;
      const PhotoFacts known = photo_facts(*footage, frame);
      if (!same_moment(photo, known).value_or(known.path == photo.path || known.stamp == photo.stamp)) continue;
      if (known.path == photo.path || !known_frames.contains(photos[i]->path))
        known_frames[photos[i]->path] = footage->recording.frames[frame];
      ++votes[footage];
    }
  }
  if (votes.empty()) return on_wearers_clock(take_of(card, photos), {});

  const Recording& known =
      std::ranges::max_element(votes, {}, [](const auto& one) { return one.second; })->first->recording;
  const Zone zone = known.utc_offset_s ? Zone(*known.utc_offset_s) : Zone();
  Recording recording = on_wearers_clock(take_of(card, photos, known.given), known.given, zone);
  for (Frame& frame : recording.frames) {
    const auto same = known_frames.find(frame.file);
    if (same == known_frames.end()) continue;
    frame.turn = same->second.turn;
    if (frame.time_source == same->second.time_source && recording.dated == known.dated)
      frame.time_s = same->second.time_s;
  }
  std::ranges::stable_sort(recording.frames, {}, &Frame::time_s);
  return recording;
}

}  // namespace egotrack
