#include "egotrack/people/doubts.h"

#include <algorithm>
#include <map>

#include "egotrack/bags/mean_face.h"
#include "egotrack/people/linking.h"

namespace egotrack {
namespace {

constexpr std::size_t kSeeds = 4;

// Linking has joined the two, so even a weak likeness is as likely right as wrong.
double chance_of_belonging(double similarity) {
  constexpr double kEven = 0.46, kWidth = 0.04;
  return std::lerp(0.4, 1.0, logistic((similarity - kEven) / kWidth));
}

struct Member {
  TrackRef track;
  Likeness likeness;
  int sightings;
  bool vouched_for;
};

// For each place in the list, all before it as one, and all from it on as one.
class Halves {
 public:
  explicit Halves(std::span<const Member> members) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      heads_.push_back(members[i].likeness);
      tails_.push_back(members[members.size() - 1 - i].likeness);
      if (i == 0) continue;
      heads_[i].absorb(heads_[i - 1]);
      tails_[i].absorb(tails_[i - 1]);
    }
  }

  const Likeness& before(std::size_t place) const { return heads_[place - 1]; }
  const Likeness& from(std::size_t place) const { return tails_[tails_.size() - 1 - place]; }

  Likeness without(std::size_t place) const {
    if (place == 0) return from(1);
    Likeness rest = before(place);
    if (place + 1 < heads_.size()) rest.absorb(from(place + 1));
    return rest;
  }

 private:
  std::vector<Likeness> heads_, tails_;
};

class Search {
 public:
  explicit Search(std::vector<Member> members) : members_(std::move(members)) {
    for (const Member& member : members_) total_ += member.sightings;
  }

  // Weighs each track against all the others, and returns the few that are least like them.
  std::vector<Likeness> try_single_tracks() {
    const Halves halves(members_);
    std::vector<std::pair<double, std::size_t>> similarities;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      similarities.emplace_back(face_similarity(members_[i].likeness, halves.without(i)), i);
      consider(std::span(members_).subspan(i, 1), members_[i].sightings, similarities.back().first);
    }
    std::ranges::sort(similarities);
    similarities.resize(std::min(similarities.size(), kSeeds));
    std::vector<Likeness> seeds;
    seeds.reserve(similarities.size());
    for (const auto& [similarity, index] : similarities) seeds.push_back(members_[index].likeness);
    return seeds;
  }

  // Where two people were merged, no one track stands out, as each has its like. So this lines the tracks up from the
  // seed's side to the other, and weighs every place to divide them. Returns the seed's side of the best.
  Likeness try_dividing(const Likeness& seed, const Likeness& whole) {
    std::map<TrackRef, double> leaning;
    for (const Member& member : members_) {
      leaning[member.track] = face_similarity(member.likeness, seed) - face_similarity(member.likeness, whole);
    }
    std::ranges::stable_sort(members_, std::greater{}, [&](const Member& member) { return leaning[member.track]; });
    const Halves halves(members_);
    std::pair<double, std::size_t> best{-1, 1};
    for (std::size_t place = 1, sightings = 0; place < members_.size(); ++place) {
      sightings += members_[place - 1].sightings;
      const double similarity = face_similarity(halves.before(place), halves.from(place));
      consider(std::span(members_).first(place), sightings, similarity);
      consider(std::span(members_).subspan(place), total_ - sightings, similarity);
      best = std::max(best, {gain_of(std::min(sightings, total_ - sightings), similarity), place});
    }
    return halves.before(best.second);
  }

  std::optional<Doubt> best() && {
    if (best_) std::ranges::sort(best_->tracks);
    return std::move(best_);
  }

 private:
  static double gain_of(std::size_t sightings, double similarity) {
    return (1 - chance_of_belonging(similarity)) * sightings;
  }

  // What the user has confirmed settles a part that consists mostly of it, and the same division from the other side.
  void consider(std::span<const Member> part, std::size_t sightings, double similarity) {
    const double gain = gain_of(sightings, similarity);
    if (2 * sightings > total_ || (best_ && gain <= best_->gain)) return;
    const auto vouched_in = [](std::span<const Member> members) {
      std::size_t count = 0;
      for (const Member& member : members) count += member.vouched_for ? member.sightings : 0;
      return count;
    };
    const std::size_t vouched = vouched_in(part);
    if (2 * vouched >= sightings ||
        (vouched == 0 && vouched_in(members_) == total_ - sightings && 2 * sightings == total_))
      return;
    best_ = Doubt{.chance_of_belonging = chance_of_belonging(similarity), .gain = gain};
    for (const Member& member : part) best_->tracks.push_back(member.track);
  }

  std::vector<Member> members_;
  std::size_t total_ = 0;  // Of their sightings.
  std::optional<Doubt> best_;
};

Likeness likeness_of(TrackRef ref, std::span<const Analysis> analyses) {
  return {analyses[ref.recording], ref.recording, analyses[ref.recording].tracks[ref.track]};
}

}  // namespace

PersonLook look_of(std::vector<TrackRef> tracks, std::span<const Analysis> analyses) {
  std::ranges::sort(tracks);
  Likeness likeness = likeness_of(tracks.front(), analyses);
  for (const TrackRef ref : std::span(tracks).subspan(1)) likeness.absorb(likeness_of(ref, analyses));
  return {std::move(tracks), std::move(likeness)};
}

double chance_of_one(double similarity) {
  constexpr double kWidth = 0.035, kAtMost = 0.9;
  return kAtMost * logistic((similarity - kSamePersonCosine) / kWidth);
}

std::optional<Doubt> most_doubtful_part(const PersonLook& look, std::span<const Analysis> analyses,
                                        const std::set<TrackRef>& vouched_for) {
  std::vector<Member> members;
  for (const TrackRef ref : look.tracks) {
    Likeness likeness = likeness_of(ref, analyses);
    if (likeness.direction().empty()) continue;
    members.push_back({ref, std::move(likeness), count_sightings({&ref, 1}, analyses), vouched_for.contains(ref)});
  }
  if (members.size() < 2) return {};
  Search search(std::move(members));
  for (const Likeness& seed : search.try_single_tracks()) {
    search.try_dividing(search.try_dividing(seed, look.likeness), look.likeness);
  }
  return std::move(search).best();
}

}  // namespace egotrack
