// Which of the photos on the disk a study has already.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "egotrack/jobs/intake_photo.h"

namespace egotrack {
namespace {

// A photo for each frame of a known recording, or none.
using Matches = std::vector<IntakePhoto*>;

// Cameras use a name again, but not at the same time.
bool is_still_there(const PhotoFacts& known, const PhotoFacts& now) {
  const bool neither_tells = !known.time.local_s && !now.time.local_s;
  return known.stamp == now.stamp ||
         same_moment(known, now).value_or(neither_tells || known.stamp.bytes == now.stamp.bytes);
}

bool is_renamed_or_moved(const PhotoFacts& known, const PhotoFacts& now) {
  return known.stamp.bytes == now.stamp.bytes &&
         same_moment(known, now).value_or(known.name() == now.name() || known.stamp == now.stamp);
}

// A tool that corrects times changes every file by the same few bytes.
bool differ_in_tags_alone(const Footage& known, const Matches& matches) {
  constexpr std::int64_t kLongestTags = 16'000, kSlack = 64;
  std::vector<std::int64_t> growth(matches.size());
  for (int frame = 0; frame < std::ssize(matches); ++frame)
    growth[frame] = matches[frame]->stamp.bytes - known.stamps[frame].bytes;
  std::ranges::sort(growth);
  const std::int64_t usual = growth[growth.size() / 2];
  const auto is_usual = [&](std::int64_t bytes) { return std::abs(bytes - usual) <= kSlack; };
  return std::abs(usual) <= kLongestTags && 2 * std::ranges::count_if(growth, is_usual) > std::ssize(growth);
}

class PhotoRecogniser {
 public:
  PhotoRecogniser(std::span<IntakePhoto> photos, std::span<const KnownFootage> known) : photos_(photos) {
    for (IntakePhoto& photo : photos) {
      by_path_.emplace(photo.path, &photo);
      sources_.insert(photo.source);
    }
    for (const KnownFootage& recording : known) {
      if (recording.footage.recording.medium != Medium::photos) continue;
      known_.push_back(&recording);
      found_[&recording].resize(recording.footage.stamps.size());
    }
  }

  void by_place() {
    for (const KnownFootage* known : known_) {
      const Matches matches = at_their_paths(*known);
      for (int frame = 0; frame < std::ssize(matches); ++frame) {
        if (!matches[frame] || !is_still_there(photo_facts(known->footage, frame), *matches[frame])) continue;
        claim(*known, matches);
        break;
      }
    }
  }

  // All the same names and pictures at other times mean that the camera's clock has been corrected.
  void by_names_alone() {
    std::map<const Source*, std::vector<std::pair<const KnownFootage*, Matches>>> whole;
    std::set<const IntakePhoto*> named;
    for (const KnownFootage* known : known_) {
      Matches matches = at_their_paths(*known);
      if (std::ranges::count(matches, nullptr) > 0 || !differ_in_tags_alone(known->footage, matches)) continue;
      named.insert(matches.begin(), matches.end());
      const Source* source = matches.front()->source;
      whole[source].emplace_back(known, std::move(matches));
    }
    for (const IntakePhoto& photo : photos_) {
      if (!photo.owner && !named.contains(&photo)) whole.erase(photo.source);
    }
    for (const auto& [source, recordings] : whole) {
      for (const auto& [known, matches] : recordings) {
        if (std::ranges::any_of(matches, &IntakePhoto::owner)) continue;
        claim(*known, matches);
        retimed_.insert(known);
      }
    }
  }

  // Footage has moved if it is gone and most of it is found. Fewer photos are a partial copy, which takes nothing away.
  void by_likeness(bool may_move) {
    PhotoIndex index;
    for (int number = 0; number < std::ssize(photos_); ++number) {
      if (!photos_[number].owner) index.add(photos_[number], number);
    }
    for (const KnownFootage* known : known_) {
      const Matches& found = found_.at(known);
      for (const Source* source : sources_) {
        if (names_recording(*source, known->footage)) claim(*known, alike(index, *known, *source));
      }
      if (!may_move || std::ranges::any_of(found, std::identity()) || !is_gone(known->footage)) continue;
      for (const Source* source : sources_) {
        const Matches moved = alike(index, *known, *source);
        if (2 * std::ranges::count(moved, nullptr) >= std::ssize(moved)) continue;
        claim(*known, moved);
        break;
      }
    }
  }

  // Where most of a recording has given way to other photos, its card was used again. It stays whole in the study.
  void spare_overwritten() {
    for (const KnownFootage* known : known_) {
      const Matches& found = found_.at(known);
      int claimed = 0, left = 0;
      for (int frame = 0; frame < std::ssize(found); ++frame) {
        claimed += found[frame] != nullptr;
        left += found[frame] && is_still_there(photo_facts(known->footage, frame), *found[frame]);
      }
      if (claimed == 0 || 2 * left >= std::ssize(found) || retimed_.contains(known)) continue;
      const std::string folder = known->footage.recording.folder / "";
      const auto has_come = [&](const IntakePhoto& photo) {
        return photo.owner != known && photo.path.starts_with(folder);
      };
      if (claimed == left && std::ranges::none_of(photos_, has_come)) continue;
      for (IntakePhoto* photo : found) {
        if (photo) std::tie(photo->owner, photo->frame) = std::pair(nullptr, -1);
      }
    }
  }

 private:
  Matches at_their_paths(const KnownFootage& known) const {
    const Recording& recording = known.footage.recording;
    std::set<const Source*> naming = sources_;
    std::erase_if(naming, [&](const Source* source) { return !names_recording(*source, known.footage); });
    Matches matches;
    for (const Frame& frame : recording.frames) {
      const auto found = by_path_.find((recording.folder / frame.file).native());
      const bool free = found != by_path_.end() && !found->second->owner && naming.contains(found->second->source);
      matches.push_back(free ? found->second : nullptr);
    }
    return matches;
  }

  // For the frames that are not yet found.
  Matches alike(const PhotoIndex& index, const KnownFootage& known, const Source& source) const {
    const Matches& found = found_.at(&known);
    Matches matches(found.size());
    std::set<const IntakePhoto*> taken;
    for (int frame = 0; frame < std::ssize(found); ++frame) {
      if (found[frame]) continue;
      const PhotoFacts facts = photo_facts(known.footage, frame);
      for (const int number : index.alike(facts)) {
        IntakePhoto& photo = photos_[number];
        if (photo.owner || photo.source != &source || !is_renamed_or_moved(facts, photo)) continue;
        if (!taken.insert(&photo).second) continue;
        matches[frame] = &photo;
        break;
      }
    }
    return matches;
  }

  void claim(const KnownFootage& known, const Matches& matches) {
    Matches& found = found_.at(&known);
    for (int frame = 0; frame < std::ssize(matches); ++frame) {
      if (!matches[frame]) continue;
      found[frame] = matches[frame];
      found[frame]->owner = &known;
      found[frame]->frame = frame;
    }
  }

  std::span<IntakePhoto> photos_;
  std::set<const Source*> sources_;
  std::vector<const KnownFootage*> known_;
  std::unordered_map<std::string_view, IntakePhoto*> by_path_;
  std::map<const KnownFootage*, Matches> found_;
  std::set<const KnownFootage*> retimed_;
};

}  // namespace

// One of the recordings that a tree was parted into can be named by its own folder.
bool names_recording(const Source& source, const Footage& known) {
  return source.path == known.source ||
         (lies_in(source.path, known.source) && lies_in(known.recording.folder, source.path));
}

void recognise_photos(std::span<IntakePhoto> photos, std::span<const KnownFootage> known, bool may_move) {
  if (photos.empty() || known.empty()) return;
  PhotoRecogniser recogniser(photos, known);
  recogniser.by_place();
  recogniser.by_names_alone();
  recogniser.by_likeness(may_move);
  recogniser.spare_overwritten();
}

}  // namespace egotrack
