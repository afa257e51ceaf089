#include "egotrack/output/album.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "egotrack/output/shown_photos.h"
#include "egotrack/output/spread.h"

namespace egotrack {
namespace {

constexpr int kPhotosOfEncounter = 12;
constexpr int kPortraits = 6;

// These keep the pictures of any study within about 55 MB.
constexpr int kPhotosInReport = 2500;
constexpr int kFacesInReport = 4000;
constexpr int kPortraitsInReport = 2000;
constexpr int kFacesInStrip = 60;

// Thins each list, so that together they hold at most `total`. True if anything was left out.
template <typename T, typename Thin>
bool thin_lists(const std::vector<std::vector<T>*>& lists, int longest, int total, Thin thin) {
  std::vector<int> wanted;
  wanted.reserve(lists.size());
  for (const auto* list : lists) wanted.push_back(std::min<int>(list->size(), longest));
  const std::vector<int> given = share_out(wanted, total);
  for (int index = 0; index < lists.size(); ++index) thin(*lists[index], given[index]);
  return given != wanted;
}

}  // namespace

Album::Album(const Findings& findings) : findings_(findings) {
  const Pictures& pictures = findings.results().pictures;
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const Analysis& analysis = findings.analysis(recording);
    KeptPictures kept = pictures.kept ? pictures.kept(recording) : KeptPictures{};
    std::erase_if(kept.photos, [&](int frame) { return !can_be_shown(analysis.observations[frame]); });
    kept.faces.resize(analysis.tracks.size());
    photos_.push_back(std::move(kept.photos));
    faces_.push_back(std::move(kept.faces));
  }
  for (const Profile& profile : findings.profiles()) portraits_.push_back(best_faces(profile));
}

bool Album::empty() const {
  return std::ranges::all_of(photos_, std::ranges::empty) && std::ranges::all_of(portraits_, std::ranges::empty);
}

std::vector<int> Album::photos(int recording, Event event) const {
  const std::vector<int>& all = photos_[recording];
  return spread(std::vector(std::ranges::lower_bound(all, event.begin), std::ranges::lower_bound(all, event.end)),
                kPhotosOfEvent);
}

std::vector<int> Album::photos(const Encounter& encounter) const {
  std::vector<int> frames;
  std::ranges::copy_if(encounter.seen, std::back_inserter(frames),
                       [&](int frame) { return std::ranges::binary_search(photos_[encounter.recording], frame); });
  return spread(frames, kPhotosOfEncounter);
}

// Each track's best face comes before any track's second best, as a wrong join shows only between tracks.
std::vector<FaceRef> Album::best_faces(const Profile& profile) const {
  struct Candidate {
    double likeness = 0;
    FaceRef face;
    int rank = 0;  // Within its track.
  };
  std::vector<Candidate> candidates;
  for (const TrackRef track : profile.tracks) {
    for (const int frame : faces(track)) {
      const Sighting& sighting = *sighting_at(findings_.track(track), frame);
      candidates.push_back({likeness(findings_.analysis(track.recording), sighting), {track, frame}});
    }
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::likeness);
  std::map<TrackRef, int> taken;
  for (Candidate& candidate : candidates) candidate.rank = taken[candidate.face.track]++;
  std::ranges::stable_sort(candidates, {}, &Candidate::rank);

  std::vector<FaceRef> best;
  for (int index = 0; index < std::min<int>(candidates.size(), kPortraits); ++index) {
    best.push_back(candidates[index].face);
  }
  return best;
}

void Album::thin() {
  thin_photos();
  thin_faces();
}

// Every encounter and event gets one photo before any gets a second. Companions come first, the longest encounters
// first, and one photo serves all who are in it.
void Album::thin_photos() {
  struct Wish {
    int order = 0, recording = 0;
    double length_s = 0;
    std::vector<int> frames;
  };
  std::vector<Wish> wishes;
  for (const Profile& profile : findings_.profiles()) {
    for (const Encounter& encounter : profile.presence.encounters) {
      wishes.push_back({profile.presence.kind == Kind::companion ? 0 : 1, encounter.recording, encounter.whole.timed_s,
                        photos(encounter)});
    }
  }
  for (int recording = 0; recording < findings_.recordings(); ++recording) {
    for (const Event event : findings_.analysis(recording).events) {
      wishes.push_back({2, recording, findings_.timeline(recording).tally(event).timed_s, photos(recording, event)});
    }
  }
  std::ranges::stable_sort(wishes, {}, [](const Wish& wish) { return std::pair(wish.order, -wish.length_s); });

  std::set<std::pair<int, int>> chosen;
  for (int round = 1; round <= kPhotosOfEncounter; ++round) {
    for (const Wish& wish : wishes) {
      std::vector<int> lacking;
      std::ranges::copy_if(wish.frames, std::back_inserter(lacking),
                           [&](int frame) { return !chosen.contains({wish.recording, frame}); });
      if (lacking.empty() || wish.frames.size() - lacking.size() >= round) continue;
      if (chosen.size() < kPhotosInReport) {
        chosen.emplace(wish.recording, spread(lacking, 1).front());
      } else {
        thinned_ = true;
      }
    }
  }
  for (auto& frames : photos_) frames.clear();
  for (const auto& [recording, frame] : chosen) photos_[recording].push_back(frame);
}

void Album::thin_faces() {
  std::vector<std::vector<int>*> strips;
  std::vector<std::vector<FaceRef>*> portraits;
  for (const Profile& profile : findings_.profiles()) {
    portraits.push_back(&portraits_[index_of(profile)]);
    for (const auto [recording, track] : profile.tracks) strips.push_back(&faces_[recording][track]);
  }
  thinned_ |= thin_lists(strips, kFacesInStrip, kFacesInReport, [](auto& all, int size) { all = spread(all, size); });
  thinned_ |= thin_lists(portraits, kPortraits, kPortraitsInReport, [](auto& all, int size) { all.resize(size); });
}

std::vector<int> share_out(const std::vector<int>& wanted, int total) {
  std::vector<int> order(wanted.size()), given(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int index) { return wanted[index]; });
  for (int waiting = order.size(); const int index : order) {
    given[index] = std::min(wanted[index], total / waiting--);
    total -= given[index];
  }
  return given;
}

}  // namespace egotrack
