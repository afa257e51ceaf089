#include "egotrack/people/linking.h"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "egotrack/bags/mean_face.h"
#include "egotrack/people/clothes.h"
#include "egotrack/people/lessons.h"
#include "egotrack/people/likeness.h"
#include "egotrack/people/nearest.h"
#include "egotrack/people/things.h"

namespace egotrack {
namespace {

constexpr int kCandidates = 8;        // Of each person, in one round.
constexpr double kLeastCosine = 0.3;  // No pair under this is joined or suggested.
constexpr double kSuggestedSimilarity = kSamePersonCosine - 0.1;

std::vector<TrackRef> all_tracks(std::span<const Analysis> analyses) {
  std::vector<TrackRef> tracks;
  for (int recording = 0; recording < analyses.size(); ++recording) {
    for (int track = 0; track < analyses[recording].tracks.size(); ++track) tracks.push_back({recording, track});
  }
  return tracks;
}

// Tracks being gathered into groups that look alike. A group goes by the index of its first track. Groups that share an
// identity are one person: their looks stay separate, so that each is still recognised.
class Groups {
 public:
  Groups(std::span<const Analysis> analyses, std::vector<TrackRef> tracks, const Lessons& lessons)
      : identities_(lessons.identities) {
    const auto track_at = [&](TrackRef ref) -> const Track& { return analyses[ref.recording].tracks[ref.track]; };
    std::ranges::stable_sort(
        tracks, {}, [&](TrackRef ref) { return std::pair(ref.recording, track_at(ref).sightings.front().frame); });
    std::map<std::pair<int, int>, std::vector<int>> tracked_as_one;
    for (const TrackRef ref : tracks) {
      const Track& track = track_at(ref);
      const int index = groups_.size();
      const auto taught = lessons.identity_of.find(ref);
      const int identity = taught == lessons.identity_of.end() ? identities_.add() : taught->second;
      const bool misleading = lessons.misleading.contains(ref);
      groups_.push_back({index,
                         identity,
                         {ref},
                         Likeness(analyses[ref.recording], ref.recording, track),
                         Clothes(analyses[ref.recording], ref.recording, track),
                         misleading});
      if (!track.identity || misleading) continue;
      auto& earlier = tracked_as_one[{ref.recording, *track.identity}];
      const auto same = std::ranges::find_if(earlier, [&](int other) { return may_join(other, index); });
      same == earlier.end() ? earlier.push_back(index) : absorb(*same, index);
    }

    // Two faces in one photo are two people.
    std::vector<int> present;  // The tracks that have begun and not ended.
    for (int index = 0; index < tracks.size(); ++index) {
      const Track& track = track_at(tracks[index]);
      std::erase_if(present, [&](int other) {
        return tracks[other].recording != tracks[index].recording ||
               track_at(tracks[other]).sightings.back().frame < track.sightings.front().frame;
      });
      for (const int other : present) {
        if (share_a_frame(track, track_at(tracks[other]))) {
          identities_.keep_apart(groups_[index].identity, groups_[other].identity);
          learn_from(groups_[current(index)].clothes, groups_[current(other)].clothes, strangers_);
        }
      }
      present.push_back(index);
    }
  }

  // Returns the pairs that came near, and were not joined.
  std::vector<std::pair<int, int>> join_all() {
    auto pairs = candidates();
    while (join(pairs)) pairs = candidates();
    return pairs;
  }

  std::vector<std::vector<TrackRef>> looks() const {
    std::vector<std::vector<TrackRef>> looks;
    for (const Group& group : groups_) {
      if (!group.tracks.empty()) looks.push_back(group.tracks);
    }
    return looks;
  }

  // `is_thing` decides where the user has not.
  Linking as_linking(std::span<const std::pair<int, int>> unjoined,
                     const std::function<bool(const Person&)>& is_thing) const {
    Linking linking;
    std::map<int, int> numbers;  // By identity.
    for (const Group& group : groups_) {
      const auto [known, is_new] = numbers.emplace(identities_.current(group.identity), numbers.size() + 1);
      if (is_new) linking.persons.push_back({known->second});
      std::ranges::copy(group.tracks, std::back_inserter(linking.persons[known->second - 1].tracks));
    }
    for (const auto& [identity, number] : numbers) {
      Person& person = linking.persons[number - 1];
      const Facts& facts = identities_.facts(identity);
      std::ranges::sort(person.tracks);
      person.thing = facts.is_a_person ? !*facts.is_a_person : is_thing(person);
      person.name = facts.name;
      person.role = facts.role;
    }

    const auto number_of = [&](int group) { return numbers.at(identities_.current(groups_[group].identity)); };
    for (const auto& [a, b] : unjoined) {
      const auto [one, other] = std::minmax({number_of(a), number_of(b)});
      if (one == other || linking.persons[one - 1].thing || linking.persons[other - 1].thing) continue;
      const double similarity = face_similarity(groups_[a].likeness, groups_[b].likeness);
      if (similarity >= kSuggestedSimilarity) linking.suggestions.emplace_back(one, other, similarity);
    }
    std::ranges::stable_sort(linking.suggestions, std::greater{}, &Suggestion::similarity);
    std::set<std::pair<int, int>> listed;
    std::erase_if(linking.suggestions,
                  [&](const Suggestion& pair) { return !listed.emplace(pair.person, pair.other).second; });
    return linking;
  }

 private:
  struct Group {
    int absorbed_by;  // Itself, while it lasts.
    int identity;
    std::vector<TrackRef> tracks;
    Likeness likeness;
    Clothes clothes;
    bool misleading;
  };

  // Joins the candidates, the surest first, judging each pair as its two groups are by then. False if none was joined.
  bool join(std::span<const std::pair<int, int>> candidates) {
    std::priority_queue<std::tuple<double, int, int>> queue;
    for (const auto& [a, b] : candidates) queue.emplace(margin_of(a, b), a, b);
    bool joined = false;
    while (!queue.empty() && std::get<0>(queue.top()) >= 0) {
      const auto [promised, one, other] = queue.top();
      queue.pop();
      const auto [a, b] = std::minmax({current(one), current(other)});
      if (a == b || !may_join(a, b)) continue;
      if (const double now = margin_of(a, b); now < promised) {
        queue.emplace(now, a, b);
      } else {
        absorb(a, b);
        joined = true;
      }
    }
    return joined;
  }

  // Each group with the few that are most like it, but for those that it may not join.
  std::vector<std::pair<int, int>> candidates() const {
    std::vector<int> indices;
    std::vector<std::span<const float>> directions;
    for (int index = 0; index < groups_.size(); ++index) {
      if (current(index) != index || groups_[index].misleading || groups_[index].likeness.direction().empty()) continue;
      indices.push_back(index);
      directions.push_back(groups_[index].likeness.direction());
    }
    std::vector<std::pair<int, int>> pairs;
    for (const auto& [a, b] : nearest_pairs(directions, kCandidates, kLeastCosine)) {
      if (may_join(indices[a], indices[b])) pairs.emplace_back(indices[a], indices[b]);
    }
    std::vector<const Clothes*> clothes;
    clothes.reserve(groups_.size());
    for (const Group& group : groups_) clothes.push_back(group.misleading ? nullptr : &group.clothes);
    for (const auto& [a, b] : dressed_alike(clothes, kCandidates)) {
      if (may_join(a, b)) pairs.emplace_back(a, b);
    }
    return pairs;
  }

  int current(int index) const {
    while (groups_[index].absorbed_by != index) index = groups_[index].absorbed_by;
    return index;
  }

  double margin_of(int a, int b) const {
    const Group &one = groups_[a], &other = groups_[b];
    const double by_face = margin(one.likeness, other.likeness);
    if (are_two_faces(one.likeness, other.likeness)) return by_face;
    return std::max(by_face, margin(one.clothes, other.clothes, strangers_));
  }

  bool may_join(int a, int b) const { return identities_.may_join(groups_[a].identity, groups_[b].identity); }

  void absorb(int kept, int joined) {
    groups_[joined].absorbed_by = kept;
    groups_[kept].likeness.absorb(groups_[joined].likeness);
    groups_[kept].clothes.absorb(std::exchange(groups_[joined].clothes, {}));
    std::ranges::copy(std::exchange(groups_[joined].tracks, {}), std::back_inserter(groups_[kept].tracks));
    identities_.join(groups_[kept].identity, groups_[joined].identity);
  }

  Identities identities_;
  std::vector<Group> groups_;
  crowd::Strangers strangers_;
};

}  // namespace

int count_sightings(std::span<const TrackRef> tracks, std::span<const Analysis> analyses) {
  int count = 0;
  for (const auto [recording, track] : tracks) count += analyses[recording].tracks[track].sightings.size();
  return count;
}

bool share_a_frame(const Track& a, const Track& b) {
  auto other = b.sightings.begin();
  return std::ranges::any_of(a.sightings, [&](const Sighting& sighting) {
    other = std::ranges::lower_bound(other, b.sightings.end(), sighting.frame, {}, &Sighting::frame);
    return other != b.sightings.end() && other->frame == sighting.frame;
  });
}

Linking link_tracks(std::span<const Analysis> analyses, ModelSet::Kind models, const Lessons& lessons) {
  Groups groups(analyses, all_tracks(analyses), lessons);
  return groups.as_linking(groups.join_all(), [&](const Person& person) { return is_thing(person, analyses, models); });
}

Linking keep_tracks_apart(std::span<const Analysis> analyses, const Lessons& lessons) {
  return Groups(analyses, all_tracks(analyses), lessons).as_linking({}, [](const Person&) { return false; });
}

Linking link_tracks(std::span<const Analysis> analyses, ModelSet::Kind models) {
  return link_tracks(analyses, models, {});
}

Linking keep_tracks_apart(std::span<const Analysis> analyses) { return keep_tracks_apart(analyses, {}); }

std::vector<std::vector<TrackRef>> looks_among(std::span<const TrackRef> tracks, std::span<const Analysis> analyses) {
  Groups groups(analyses, {tracks.begin(), tracks.end()}, {});
  groups.join_all();
  return groups.looks();
}

}  // namespace egotrack
