#include "egotrack/crowd/identities.h"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "egotrack/crowd/appearance.h"
#include "egotrack/crowd/evidence.h"

namespace egotrack::crowd {
namespace {

// All evidence is in log-odds.
constexpr double kNeededLogOdds = 2;
constexpr double kCrowdDoubt = 2.2;    // Lost with each e-fold of the tracklets that began during an absence,
constexpr double kAbsenceDoubt = 0.5;  // and with each e-fold of its length.
constexpr double kTwoFaces = -5;       // Below this, like clothes are only a uniform.
// Looks in a row repeat one another's mistakes, so their votes are capped.
constexpr double kMostOnBody = 8;
constexpr double kMostOffBody = 12;
constexpr int kRemembered = 128;  // How many earlier groups each is compared with, which keeps the time linear.
constexpr int kCandidates = 6;
constexpr int kRounds = 6;
constexpr double kImpossible = -1e9;

using Pairs = std::set<std::pair<int, int>>;

// Tracklets being gathered into persons. A group goes by the index of one of its tracklets.
class Groups {
 public:
  Groups(const Clip& clip, std::span<const Tracklet> tracklets, const AppearanceScales& scales)
      : clip_(clip), tracklets_(tracklets), scales_(scales) {
    for (int i = 0; i < std::ssize(tracklets); ++i) {
      const Tracklet& tracklet = tracklets[i];
      Group& group = groups_.emplace_back(i, tracklet.first(), tracklet.last(), std::ssize(tracklet.hits));
      group.members[tracklet.part] = {i};
      group.appearances[tracklet.part] = Appearance(clip, tracklet.part, tracklet.hits);
    }
    for (const auto& [pair, votes] : face_on_body(clip, tracklets)) {
      groups_[pair.first].votes[pair.second] = groups_[pair.second].votes[pair.first] = votes;
      if (votes > 0) neighbours_.insert(pair);
    }
    for (int a = 0; a < std::ssize(tracklets); ++a) {
      const auto after = std::ranges::upper_bound(tracklets, tracklets[a].last(), {}, &Tracklet::first);
      groups_[a].next = after - tracklets.begin();
      for (int b = groups_[a].next;
           b < std::ssize(tracklets) && clip.seconds(tracklets[a].last(), tracklets[b].first()) <= kLongestGapS; ++b) {
        if (tracklets[a].part != tracklets[b].part) continue;
        const double evidence = continuity(clip, tracklets[a], tracklets[b]);
        groups_[a].continuities.emplace_back(b, evidence);
        if (evidence > 0) neighbours_.emplace(a, b);
      }
    }
  }

  // The groups that touch in place and time, and those that look most alike.
  Pairs candidates() const {
    Pairs pairs;
    const auto add = [&](int a, int b) {
      if (a != b) pairs.insert(std::minmax(a, b));
    };
    for (const auto& [a, b] : neighbours_) add(current(a), current(b));
    std::vector<int> remembered;
    for (const int index : in_order()) {
      const Group& group = groups_[index];
      if (group.appearances[kFace].empty() && group.appearances[kBody].empty()) continue;
      std::vector<std::pair<double, int>> alike;
      for (const int other : remembered)
        if (const double evidence = looks_alike(index, other); evidence > 0) alike.emplace_back(-evidence, other);
      std::ranges::sort(alike);
      alike.resize(std::min<std::size_t>(alike.size(), kCandidates));
      for (const auto& [evidence, other] : alike) add(index, other);

      remembered.push_back(index);
      // A companion is remembered for longer than a passer-by.
      const auto staleness = [&](int other) { return 1.0 * (group.first - groups_[other].last) / groups_[other].hits; };
      if (std::ssize(remembered) > kRemembered) remembered.erase(std::ranges::max_element(remembered, {}, staleness));
    }
    return pairs;
  }

  // Joins the candidates, the surest first, judging each pair as its two groups are by then. False if none was joined.
  bool join(const Pairs& candidates) {
    std::priority_queue<std::tuple<double, int, int>> queue;
    const auto offer = [&](int a, int b) {
      if (const double evidence = log_odds(a, b); evidence > kNeededLogOdds) queue.emplace(evidence, a, b);
    };
    for (const auto& [a, b] : candidates) offer(a, b);
    const bool any = !queue.empty();
    while (!queue.empty()) {
      const auto [promised, one, other] = queue.top();
      queue.pop();
      const int a = current(one), b = current(other);
      if (a == b) continue;
      if (log_odds(a, b) < promised) {
        offer(a, b);
      } else {
        groups_[a].hits >= groups_[b].hits ? absorb(a, b) : absorb(b, a);
      }
    }
    return any;
  }

  std::vector<Identity> identities() const {
    std::vector<Identity> identities;
    for (const int index : in_order()) {
      Identity& identity = identities.emplace_back();
      for (const BodyPart part : {kFace, kBody})
        for (const int member : groups_[index].members[part])
          std::ranges::copy(tracklets_[member].hits, std::back_inserter(identity[part]));
    }
    return identities;
  }

 private:
  struct Group {
    int absorbed_by;  // Itself, while it lasts.
    int first, last, hits;
    std::array<std::set<int>, 2> members;  // By part.
    std::array<Appearance, 2> appearances;
    std::map<int, double> votes;  // By group: that its faces lie on this one's bodies, or the reverse.
    std::vector<std::pair<int, double>> continuities;  // From its own tracklet to later ones, in their order.
    int next = 0;                                      // The first tracklet to start after its own has ended.
  };

  int current(int index) const {
    while (groups_[index].absorbed_by != index) index = groups_[index].absorbed_by;
    return index;
  }

  std::vector<int> in_order() const {
    std::vector<int> indices;
    for (int index = 0; index < std::ssize(groups_); ++index)
      if (current(index) == index) indices.push_back(index);
    std::ranges::stable_sort(indices, {}, [&](int index) { return groups_[index].first; });
    return indices;
  }

  // The evidence for one tracklet following on from another. -1 stands for none.
  double step(int earlier, int later) const {
    if (earlier < 0 || later < 0) return 0;
    if (tracklets_[earlier].last() >= tracklets_[later].first()) return kImpossible;
    const auto& known = groups_[earlier].continuities;
    const auto found = std::ranges::lower_bound(known, later, {}, &std::pair<int, double>::first);
    const double place = found != known.end() && found->first == later ? found->second : 0;
    // The more others have come since, the less likely it is that the next to come is this one again.
    constexpr double kFewOthers = 5, kShortAbsenceS = 3, kLongAbsenceS = 30;
    const int others = later - groups_[earlier].next;
    const double absent_s =
        std::min(clip_.seconds(tracklets_[earlier].last(), tracklets_[later].first()), kLongAbsenceS);
    return place - kCrowdDoubt * std::log1p(others / kFewOthers) -
           kAbsenceDoubt * std::log1p(absent_s / kShortAbsenceS);
  }

  // What a path through the tracklets of both gains over a path through each. It takes a step for each of `few`.
  double path_gain(const std::set<int>& many, const std::set<int>& few) const {
    double gain = 0;
    int last_of_few = -1;
    for (auto one = few.begin(); one != few.end() && gain > kImpossible / 2;) {
      const auto next = many.upper_bound(*one);
      const int before = next == many.begin() ? -1 : *std::prev(next), after = next == many.end() ? -1 : *next;
      gain += step(before, *one) - step(last_of_few, *one) - step(before, after);
      one = after < 0 ? few.end() : few.upper_bound(after);
      last_of_few = *std::prev(one);
      gain += step(last_of_few, after);
    }
    return gain;
  }

  double looks_alike(int a, int b) const {
    const auto by = [&](BodyPart part) {
      return scales_[part].log_odds(groups_[a].appearances[part], groups_[b].appearances[part]);
    };
    const double faces = by(kFace), clothes = by(kBody);
    return faces + (faces < kTwoFaces ? std::min(clothes, 0.0) : clothes);
  }

  double log_odds(int a, int b) const {
    if (groups_[a].hits < groups_[b].hits) std::swap(a, b);
    double evidence = looks_alike(a, b);
    for (const BodyPart part : {kFace, kBody})
      evidence += path_gain(groups_[a].members[part], groups_[b].members[part]);
    if (const auto votes = groups_[a].votes.find(b); votes != groups_[a].votes.end())
      evidence += std::clamp(votes->second, -kMostOffBody, kMostOnBody);
    return evidence;
  }

  void absorb(int kept_index, int joined_index) {
    Group &kept = groups_[kept_index], &joined = groups_[joined_index];
    joined.absorbed_by = kept_index;
    kept.first = std::min(kept.first, joined.first);
    kept.last = std::max(kept.last, joined.last);
    kept.hits += joined.hits;
    for (const BodyPart part : {kFace, kBody}) {
      kept.members[part].merge(joined.members[part]);
      kept.appearances[part].absorb(std::exchange(joined.appearances[part], {}));
    }
    for (const auto& [other, votes] : std::exchange(joined.votes, {})) {
      groups_[other].votes.erase(joined_index);
      if (other != kept_index) groups_[other].votes[kept_index] = kept.votes[other] += votes;
    }
  }

  const Clip& clip_;
  std::span<const Tracklet> tracklets_;
  AppearanceScales scales_;
  std::vector<Group> groups_;
  Pairs neighbours_;
};

}  // namespace

std::vector<Identity> find_identities(const Clip& clip, std::span<const Tracklet> tracklets,
                                      const AppearanceScales& scales) {
  Groups groups(clip, tracklets, scales);
  for (int round = 0; round < kRounds; ++round)
    if (!groups.join(groups.candidates())) break;
  return groups.identities();
}

}  // namespace egotrack::crowd
