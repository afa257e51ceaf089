#include "egotrack/people/cuts.h"

#include <algorithm>
#include <ranges>

namespace egotrack {

void make_cuts(std::span<Analysis> analyses, std::span<const Cut> cuts) {
  for (const Cut& cut : cuts) {
    std::vector<Track>& tracks = analyses[cut.piece.recording].tracks;
    Track& whole = tracks[cut.from];
    const auto taken = std::ranges::stable_partition(whole.sightings, [&](const Sighting& sighting) {
      return !std::ranges::binary_search(cut.frames, sighting.frame);
    });
    Track piece{.event = whole.event, .sightings = {taken.begin(), taken.end()}, .confidence = whole.confidence};
    whole.sightings.erase(taken.begin(), taken.end());
    tracks.push_back(std::move(piece));
  }
}

void mend_cuts(std::span<Analysis> analyses, std::span<const Cut> cuts) {
  for (const Cut& cut : cuts | std::views::reverse) {
    std::vector<Track>& tracks = analyses[cut.piece.recording].tracks;
    std::vector<Sighting>& sightings = tracks[cut.from].sightings;
    const auto returned =
        sightings.insert(sightings.end(), tracks.back().sightings.begin(), tracks.back().sightings.end());
    std::ranges::inplace_merge(sightings, returned, {}, &Sighting::frame);
    tracks.pop_back();
  }
}

}  // namespace egotrack
