#include "egotrack/people/anchors.h"

#include <algorithm>

#include "egotrack/people/agreement.h"

namespace egotrack {
namespace {

double agreement(const Anchor& anchor, const Sighting& sighting) {
  return egotrack::agreement({.face = anchor.face, .body = anchor.body}, sighting);
}

bool attaches(const Decision& decision, const AnchorIndex& anchors) {
  const auto found = [&](const Side& side) { return !anchors.covers(side).empty(); };
  switch (decision.kind) {
    case DecisionKind::undo:
      return true;
    case DecisionKind::merge:
      return found(decision.person) + std::ranges::count_if(decision.others, found) >= 2;
    case DecisionKind::refuse:
      return found(decision.person) && found(decision.others.front());
    case DecisionKind::belongs:
      return found(decision.person) && found(decision.part);
    case DecisionKind::move_ends: {
      const Stretch& ends = decision.ends.stretches.front();
      return found(decision.person) && std::ranges::all_of(ends, [&](const Anchor& end) {
               return end.located() && end.recording == ends.front().recording;
             });
    }
    default:
      return found(decision.part.stretches.empty() ? decision.person : decision.part);
  }
}

}  // namespace

Stretch stretch_over(int recording, std::span<const Sighting> sightings, int count) {
  Stretch stretch(std::min<std::size_t>(count, sightings.size()));
  for (std::size_t i = 0; i < stretch.size(); ++i) {
    const Sighting& sighting = sightings[i == 0 ? 0 : i * (sightings.size() - 1) / (stretch.size() - 1)];
    stretch[i] = {recording, sighting.frame, sighting.face, sighting.body};
  }
  return stretch;
}

AnchorIndex::AnchorIndex(std::span<const Analysis> analyses, std::span<const Decision> decisions)
    : analyses_(analyses) {
  const auto want = [&](const Side& side) {
    for (const Stretch& stretch : side.stretches) {
      for (const Anchor& anchor : stretch) places_.try_emplace({anchor.recording, anchor.frame});
    }
  };
  for (const Decision& decision : decisions) {
    want(decision.person);
    want(decision.part);
    std::ranges::for_each(decision.others, want);
    std::ranges::for_each(decision.former, want);
  }
  for (int recording = 0; recording < analyses.size(); ++recording) {
    for (int track = 0; track < analyses[recording].tracks.size(); ++track) {
      const auto& sightings = analyses[recording].tracks[track].sightings;
      const auto end = places_.upper_bound({recording, sightings.back().frame});
      for (auto wanted = places_.lower_bound({recording, sightings.front().frame}); wanted != end; ++wanted) {
        const auto seen = std::ranges::lower_bound(sightings, wanted->first.second, {}, &Sighting::frame);
        if (seen->frame == wanted->first.second) wanted->second.emplace_back(track, seen - sightings.begin());
      }
    }
  }
}

const Sighting& AnchorIndex::sighting_at(int recording, Place place) const {
  return analyses_[recording].tracks[place.track].sightings[place.sighting];
}

std::optional<AnchorIndex::Place> AnchorIndex::place_of(const Anchor& anchor) const {
  std::optional<Place> best;
  double most = 0;
  for (const Place place : places_.at({anchor.recording, anchor.frame})) {
    const double agreed = agreement(anchor, sighting_at(anchor.recording, place));
    if (agreed > most) best = place, most = agreed;
  }
  return best;
}

std::vector<Cover> AnchorIndex::covers(const Side& side) const {
  std::vector<Cover> covers;
  for (const Stretch& stretch : side.stretches) {
    std::map<TrackRef, Cover> by_track;
    for (const Anchor& anchor : stretch) {
      const std::optional<Place> place = place_of(anchor);
      if (!place) continue;
      const TrackRef track{anchor.recording, place->track};
      Cover& cover = by_track.try_emplace(track, track, place->sighting, place->sighting).first->second;
      cover.first = std::min(cover.first, place->sighting);
      cover.last = std::max(cover.last, place->sighting);
      ++cover.anchors;
      const Sighting& sighting = sighting_at(anchor.recording, *place);
      cover.unchanged &= sighting.face == anchor.face && sighting.body == anchor.body;
    }
    for (const auto& [track, cover] : by_track) covers.push_back(cover);
  }
  return covers;
}

std::map<int, Standing> standings_of(std::span<const Decision> decisions, const AnchorIndex& anchors) {
  std::map<int, Standing> standings;
  for (const Decision& decision : decisions) {
    standings[decision.number] = attaches(decision, anchors) ? Standing::applied : Standing::detached;
    if (decision.kind == DecisionKind::undo) standings[decision.undoes] = Standing::undone;
  }
  return standings;
}

Holders::Holders(std::span<const Decision> decisions, std::span<const Analysis> analyses,
                 std::span<const Person> persons)
    : anchors_(analyses, decisions) {
  for (int index = 0; index < persons.size(); ++index) {
    for (const TrackRef track : persons[index].tracks) person_of_[track] = index;
  }
}

std::optional<Holders::Holder> Holders::of(const Side& side) const {
  std::map<int, int> held;
  for (const Cover& cover : anchors_.covers(side)) {
    if (const auto person = person_of_.find(cover.track); person != person_of_.end())
      held[person->second] += cover.anchors;
  }
  if (held.empty()) return {};
  double anchors = 0;
  for (const Stretch& stretch : side.stretches) anchors += stretch.size();
  const auto most = std::ranges::max_element(held, {}, [](const auto& one) { return one.second; });
  return Holder{most->first, most->second / anchors};
}

}  // namespace egotrack
