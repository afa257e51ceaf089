#include "egotrack/people/linking.h"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "egotrack/bags/mean_face.h"
#include "egotrack/people/likeness.h"
#include "egotrack/people/nearest.h"
#include "egotrack/people/things.h"

namespace egotrack {
namespace {

constexpr int kCandidates = 8;        // Of each person, in one round.
constexpr double kLeastCosine = 0.3;  // No pair under this is joined or suggested.
constexpr double kSuggestedSimilarity = kSamePersonCosine - 0.1;

// In order of first appearance.
std::vector<TrackRef> list_tracks(std::span<const Analysis> analyses) {
  std::vector<TrackRef> tracks;
  for (int recording = 0; recording < analyses.size(); ++recording) {
    for (int track = 0; track < analyses[recording].tracks.size(); ++track) tracks.push_back({recording, track});
  }
  std::ranges::stable_sort(tracks, {}, [&](TrackRef ref) {
    return std::pair(ref.recording, analyses[ref.recording].tracks[ref.track].sightings.front().frame);
  });
  return tracks;
}

// Tracks being gathered into persons. A group goes by the index of its first track.
class Groups {
 public:
  explicit Groups(std::span<const Analysis> analyses) {
    std::map<std::pair<int, int>, std::vector<int>> in_photo;
    for (const TrackRef ref : list_tracks(analyses)) {
      const Track& track = analyses[ref.recording].tracks[ref.track];
      const int index = groups_.size();
      groups_.push_back({index, {ref}, Likeness(analyses[ref.recording], ref.recording, track)});
      for (const Sighting& sighting : track.sightings) {
        auto& others = in_photo[{ref.recording, sighting.frame}];
        for (const int other : others) keep_apart(index, other);
        others.push_back(index);
      }
    }
  }

  // Joins the candidates, the surest first, judging each pair as its two groups are by then. False if none was joined.
  bool join(std::span<const std::pair<int, int>> candidates) {
    std::priority_queue<std::tuple<double, int, int>> queue;
    for (const auto& [a, b] : candidates) queue.emplace(margin_of(a, b), a, b);
    bool joined = false;
    while (!queue.empty() && std::get<0>(queue.top()) >= 0) {
      const auto [promised, one, other] = queue.top();
      queue.pop();
      const auto [a, b] = std::minmax({current(one), current(other)});
      if (a == b || groups_[a].apart_from.contains(b)) continue;
      if (const double now = margin_of(a, b); now < promised) {
        queue.emplace(now, a, b);
      } else {
        absorb(a, b);
        joined = true;
      }
    }
    return joined;
  }

  // Each group with the few that are most like it, but for those who were in a photo with it.
  std::vector<std::pair<int, int>> candidates() const {
    std::vector<int> indices;
    std::vector<std::span<const float>> directions;
    for (int index = 0; index < groups_.size(); ++index) {
      if (current(index) != index || groups_[index].likeness.direction().empty()) continue;
      indices.push_back(index);
      directions.push_back(groups_[index].likeness.direction());
    }
    std::vector<std::pair<int, int>> pairs;
    for (const auto& [a, b] : nearest_pairs(directions, kCandidates, kLeastCosine)) {
      if (!groups_[indices[a]].apart_from.contains(indices[b])) pairs.emplace_back(indices[a], indices[b]);
    }
    return pairs;
  }

  Linking as_linking(std::span<const std::pair<int, int>> unjoined) const {
    Linking linking;
    std::vector<int> numbers(groups_.size());
    for (int index = 0; index < groups_.size(); ++index) {
      if (current(index) != index) continue;
      numbers[index] = linking.persons.size() + 1;
      std::ranges::sort(linking.persons.emplace_back(numbers[index], groups_[index].tracks).tracks);
    }
    for (const auto& [a, b] : unjoined) {
      const double similarity = face_similarity(groups_[a].likeness, groups_[b].likeness);
      if (similarity >= kSuggestedSimilarity) linking.suggestions.emplace_back(numbers[a], numbers[b], similarity);
    }
    std::ranges::stable_sort(linking.suggestions, std::greater{}, &Suggestion::similarity);
    return linking;
  }

 private:
  struct Group {
    int absorbed_by;  // Itself, while it lasts.
    std::vector<TrackRef> tracks;
    Likeness likeness;
    std::set<int> apart_from;  // Two faces in one photo are two people.
  };

  int current(int index) const {
    while (groups_[index].absorbed_by != index) index = groups_[index].absorbed_by;
    return index;
  }

  double margin_of(int a, int b) const { return margin(groups_[a].likeness, groups_[b].likeness); }

  void keep_apart(int a, int b) {
    groups_[a].apart_from.insert(b);
    groups_[b].apart_from.insert(a);
  }

  void absorb(int kept, int joined) {
    groups_[joined].absorbed_by = kept;
    groups_[kept].likeness.absorb(groups_[joined].likeness);
    std::ranges::copy(std::exchange(groups_[joined].tracks, {}), std::back_inserter(groups_[kept].tracks));
    for (const int other : std::exchange(groups_[joined].apart_from, {})) {
      groups_[other].apart_from.erase(joined);
      keep_apart(kept, other);
    }
  }

  std::vector<Group> groups_;
};

void flag_things(Linking& linking, std::span<const Analysis> analyses, ModelSet::Kind models) {
  for (Person& person : linking.persons) person.thing = is_thing(person, analyses, models);
  std::erase_if(linking.suggestions, [&](const Suggestion& pair) {
    return linking.persons[pair.person - 1].thing || linking.persons[pair.other - 1].thing;
  });
}

}  // namespace

Linking link_tracks(std::span<const Analysis> analyses, ModelSet::Kind models) {
  Groups groups(analyses);
  auto candidates = groups.candidates();
  while (groups.join(candidates)) candidates = groups.candidates();
  Linking linking = groups.as_linking(candidates);
  flag_things(linking, analyses, models);
  return linking;
}

Linking keep_tracks_apart(std::span<const Analysis> analyses) {
  Linking linking;
  for (const TrackRef track : list_tracks(analyses)) {
    linking.persons.push_back({static_cast<int>(linking.persons.size()) + 1, {track}});
  }
  return linking;
}

}  // namespace egotrack
