#include "egotrack/people/sides.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "egotrack/people/anchors.h"
#include "egotrack/people/doubts.h"

namespace egotrack {
namespace {

constexpr int kTypicalTracks = 6;
constexpr int kAnchors = 6;       // On a stretch,
constexpr int kPartAnchors = 24;  // and on one that must be found whole, however it is tracked next time.

}  // namespace

bool holds(const Part& part, SightingRef sighting) {
  return std::ranges::binary_search(part.tracks, sighting.track) ||
         std::ranges::binary_search(part.sightings, sighting);
}

// They are all of the main look. Otherwise naming a merged person would keep them merged once that is undone.
std::vector<TrackRef> Anchoring::typical_of(std::span<const TrackRef> tracks) const {
  if (tracks.empty()) return {};
  std::vector<TrackRef> look =
      std::ranges::max(looks_among(tracks, analyses_), {}, [&](const auto& one) { return sightings_in(one); });
  const Likeness pooled = look_of(look, analyses_).likeness;

  std::map<TrackRef, double> worth;
  for (const TrackRef ref : look) {
    const Likeness likeness(analyses_[ref.recording], ref.recording, track(ref));
    const double typical = likeness.direction().empty() ? 0 : face_similarity(pooled, likeness);
    worth[ref] = typical + 0.05 * std::log(track(ref).sightings.size());
  }
  std::ranges::stable_sort(look, std::greater{}, [&](TrackRef ref) { return worth[ref]; });
  // The best of each recording comes before the second best of any, as a recording can be withdrawn.
  std::map<int, int> taken;
  std::map<TrackRef, int> turn;
  for (const TrackRef ref : look) turn[ref] = taken[ref.recording]++;
  std::ranges::stable_sort(look, {}, [&](TrackRef ref) { return turn[ref]; });
  look.resize(std::min<std::size_t>(look.size(), kTypicalTracks));
  return look;
}

// A track for each identity that earlier decisions know these tracks by, so that the new decision meets them.
void Anchoring::add_taught(std::vector<TrackRef>& chosen, std::span<const TrackRef> tracks) const {
  std::set<int> met;
  const auto is_news = [&](TrackRef ref) {
    const auto taught = lessons_.identity_of.find(ref);
    return taught != lessons_.identity_of.end() && met.insert(taught->second).second;
  };
  std::ranges::for_each(chosen, is_news);
  std::ranges::copy_if(tracks, std::back_inserter(chosen), is_news);
}

// A stretch stands for all between its anchors, so it ends wherever the uncut track has a sighting that is not meant.
void Anchoring::add_stretches(Side& side, TrackRef ref, std::span<const Sighting> sightings, int anchors) const {
  const auto as_piece = std::ranges::find(linking_.cuts, ref, &Cut::piece);
  const TrackRef uncut{ref.recording, as_piece == linking_.cuts.end() ? ref.track : as_piece->from};
  std::vector<int> frames;
  for (const Sighting& sighting : track(uncut).sightings) frames.push_back(sighting.frame);
  for (const Cut& cut : linking_.cuts) {
    if (TrackRef{cut.piece.recording, cut.from} == uncut)
      frames.insert(frames.end(), cut.frames.begin(), cut.frames.end());
  }
  std::ranges::sort(frames);

  for (std::size_t begin = 0, end = 1; begin < sightings.size(); ++end) {
    if (end < sightings.size() && *std::ranges::upper_bound(frames, sightings[end - 1].frame) == sightings[end].frame) {
      continue;
    }
    side.stretches.push_back(stretch_over(ref.recording, sightings.subspan(begin, end - begin), anchors));
    begin = end;
  }
}

Side Anchoring::side_of(const Person& person, std::vector<TrackRef> tracks, const Part& without) const {
  std::ranges::sort(tracks);
  tracks.erase(std::ranges::unique(tracks).begin(), tracks.end());
  Side side{.number = person.number, .sightings = sightings_in(person.tracks)};
  for (const TrackRef ref : tracks) {
    std::vector<Sighting> sightings = track(ref).sightings;
    std::erase_if(sightings, [&](const Sighting& sighting) { return holds(without, {ref, sighting.frame}); });
    add_stretches(side, ref, sightings, kAnchors);
  }
  return side;
}

Side Anchoring::whole(const Person& person) const { return whole_beside(person, {}); }

Side Anchoring::whole_beside(const Person& person, std::span<const Person> others) const {
  std::vector<TrackRef> chosen = typical_of(person.tracks);
  add_taught(chosen, person.tracks);
  for (const Person& other : others) {
    if (other.number == person.number) continue;
    std::ranges::copy_if(person.tracks, std::back_inserter(chosen), [&](TrackRef ours) {
      return std::ranges::any_of(other.tracks, [&](TrackRef theirs) {
        return ours.recording == theirs.recording && share_a_frame(track(ours), track(theirs));
      });
    });
  }
  return side_of(person, std::move(chosen));
}

Side Anchoring::part(const Person& person, const Part& part) const {
  Side side{.number = person.number};
  for (const TrackRef ref : person.tracks) {
    std::vector<Sighting> sightings = track(ref).sightings;
    std::erase_if(sightings, [&](const Sighting& sighting) { return !holds(part, {ref, sighting.frame}); });
    side.sightings += sightings.size();
    if (!sightings.empty()) add_stretches(side, ref, sightings, kPartAnchors);
  }
  return side;
}

Side Anchoring::rest(const Person& person, const Part& part) const {
  std::set<TrackRef> touched(part.tracks.begin(), part.tracks.end());
  for (const SightingRef& sighting : part.sightings) touched.insert(sighting.track);
  const auto remains = [&](TrackRef ref) {
    return std::ranges::any_of(track(ref).sightings,
                               [&](const Sighting& sighting) { return !holds(part, {ref, sighting.frame}); });
  };
  std::vector<TrackRef> remaining, chosen;
  for (const std::vector<TrackRef>& look : looks_among(person.tracks, analyses_)) {
    std::ranges::copy_if(look, std::back_inserter(remaining), remains);
    if (std::ranges::none_of(look, [&](TrackRef ref) { return touched.contains(ref); })) continue;
    std::ranges::copy_if(look, std::back_inserter(chosen), remains);
  }
  if (chosen.empty()) chosen = typical_of(remaining);
  add_taught(chosen, remaining);
  return side_of(person, std::move(chosen), part);
}

Side Anchoring::sample(const Person& person, int recording, FrameRange frames) const {
  std::vector<Sighting> sightings;
  for (const TrackRef ref : person.tracks) {
    if (ref.recording != recording) continue;
    std::ranges::copy_if(track(ref).sightings, std::back_inserter(sightings),
                         [&](const Sighting& sighting) { return frames.contains(sighting.frame); });
  }
  Side side{.number = person.number, .sightings = static_cast<int>(sightings.size())};
  for (const Anchor& anchor : stretch_over(recording, sightings, kAnchors)) side.stretches.push_back({anchor});
  return side;
}

Side Anchoring::sample(const Person& person) const {
  Side side{.number = person.number, .sightings = sightings_in(person.tracks)};
  const std::size_t count = std::min<std::size_t>(person.tracks.size(), kTypicalTracks);
  for (std::size_t i = 0; i < count; ++i) {
    const TrackRef ref = person.tracks[i * person.tracks.size() / count];
    side.stretches.push_back(stretch_over(ref.recording, track(ref).sightings, 3));
  }
  return side;
}

}  // namespace egotrack
