#include "egotrack/bags/bag.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "egotrack/bags/confidence.h"
#include "egotrack/core/assignment.h"

namespace egotrack {
namespace {

struct Neighbour {
  int tracklet;
  double similarity;
};

// For each tracklet, the others that reach its seed's photo. Only these are compared, which keeps the work linear.
std::vector<std::vector<Neighbour>> find_neighbours(std::span<const Tracklet> tracklets, double confident_score) {
  std::vector<std::vector<Neighbour>> neighbours(tracklets.size());
  for (int a = 0; a < tracklets.size(); ++a) {
    for (int b = a + 1; b < tracklets.size() && tracklets[a].frames.contains(tracklets[b].seed.frame); ++b) {
      const double agreement = similarity(tracklets[a], tracklets[b], confident_score);
      neighbours[a].push_back({b, agreement});
      neighbours[b].push_back({a, agreement});
    }
  }
  return neighbours;
}

// Equation 2 for one tracklet, kept up to date as a bag grows.
struct Agreement {
  double sum = 0;
  int members = 0;

  double mean() const { return sum / members; }
};

// Adds free tracklets to the first, the most similar first, for as long as one is similar enough.
Bag grow_bag(int first, std::span<const Tracklet> tracklets, std::span<const std::vector<Neighbour>> neighbours,
             double least_similarity, std::vector<bool>& bagged) {
  Bag bag;
  std::set<int> seed_frames;
  std::map<int, Agreement> agreements;
  std::set<std::pair<double, int>> queue{{-1.0, first}};  // Negated, so that ties go to the earlier seed.
  while (!queue.empty() && -queue.begin()->first >= least_similarity) {
    const int next = queue.extract(queue.begin()).value().second;
    if (!seed_frames.insert(tracklets[next].seed.frame).second) continue;  // Two faces in one photo are two people.
    bag.push_back(next);
    bagged[next] = true;
    for (const auto& [other, similarity] : neighbours[next]) {
      if (bagged[other]) continue;
      Agreement& agreement = agreements[other];
      if (agreement.members > 0) queue.erase({-agreement.mean(), other});
      agreement = {agreement.sum + similarity, agreement.members + 1};
      queue.emplace(-agreement.mean(), other);
    }
  }
  std::ranges::sort(bag);
  return bag;
}

std::vector<Bag> grow_one_at_a_time(std::span<const Tracklet> tracklets,
                                    std::span<const std::vector<Neighbour>> neighbours, const EbotOptions& options) {
  std::vector<double> confidences;
  for (const Tracklet& tracklet : tracklets) confidences.push_back(tracklet_confidence(tracklet, options));
  std::vector<int> by_confidence(tracklets.size());
  std::iota(by_confidence.begin(), by_confidence.end(), 0);
  std::ranges::stable_sort(by_confidence, std::greater{}, [&](int index) { return confidences[index]; });

  std::vector<Bag> bags;
  std::vector<bool> bagged(tracklets.size());
  for (const int first : by_confidence) {
    if (!bagged[first]) bags.push_back(grow_bag(first, tracklets, neighbours, options.bag_similarity, bagged));
  }
  return bags;
}

// Average linkage: equation 2 between two bags, over the pairs of their tracklets that are neighbours.
std::vector<Bag> join_closest_first(std::span<const Tracklet> tracklets,
                                    std::span<const std::vector<Neighbour>> neighbours, double least_similarity) {
  struct Link : Agreement {
    bool share_a_photo = false;
  };
  std::vector<Bag> bags(tracklets.size());
  std::vector<std::map<int, Link>> links(tracklets.size());
  std::priority_queue<std::tuple<double, int, int>> queue;
  const auto offer = [&](int a, int b, const Link& link) {
    links[a][b] = links[b][a] = link;
    if (!link.share_a_photo && link.mean() >= least_similarity) queue.emplace(link.mean(), a, b);
  };
  for (int a = 0; a < tracklets.size(); ++a) {
    bags[a] = {a};
    for (const auto& [b, similarity] : neighbours[a]) {
      if (a < b) offer(a, b, {{similarity, 1}, tracklets[a].seed.frame == tracklets[b].seed.frame});
    }
  }

  while (!queue.empty()) {
    auto [mean, kept, joined] = queue.top();
    queue.pop();
    const auto link = links[kept].find(joined);
    if (link == links[kept].end() || link->second.share_a_photo || link->second.mean() != mean) continue;  // Outdated.
    if (bags[kept].size() < bags[joined].size()) std::swap(kept, joined);
    std::ranges::copy(std::exchange(bags[joined], {}), std::back_inserter(bags[kept]));
    for (const auto& [other, more] : std::exchange(links[joined], {})) {
      links[other].erase(joined);
      if (other == kept) continue;
      const Link had = links[kept][other];
      offer(kept, other, {{had.sum + more.sum, had.members + more.members}, had.share_a_photo || more.share_a_photo});
    }
  }
  std::erase(bags, Bag{});
  for (Bag& bag : bags) std::ranges::sort(bag);
  return bags;
}

// The first bag to grow also takes its neighbours' seeds from the photos where its own person has none. So, with all
// bags known, the seeds of one photo (`begin` to `end`) choose again, each a different bag or else a new one.
void choose_bags_again(int begin, int end, std::span<const std::vector<Neighbour>> neighbours, double least_similarity,
                       std::vector<int>& labels, int& unused_label) {
  std::map<int, std::vector<double>> pulls;  // Of each bag on each seed.
  for (int seed = begin; seed < end; ++seed) {
    for (const auto& [other, similarity] : neighbours[seed]) {
      if (begin <= other && other < end) continue;
      pulls.try_emplace(labels[other], end - begin).first->second[seed - begin] += similarity - least_similarity;
    }
  }
  ScoreMatrix scores(end - begin, pulls.size());
  std::vector<int> choices;
  for (const auto& [label, pull] : pulls) {
    for (int row = 0; row < scores.rows(); ++row) scores(row, choices.size()) = pull[row];
    choices.push_back(label);
  }
  for (int seed = begin; seed < end; ++seed) labels[seed] = unused_label++;
  for (const auto [row, column] : assign(scores)) labels[begin + row] = choices[column];
}

std::vector<Bag> regroup(std::span<const Bag> bags, std::span<const Tracklet> tracklets,
                         std::span<const std::vector<Neighbour>> neighbours, const EbotOptions& options) {
  std::vector<int> labels(tracklets.size());
  int unused_label = 0;
  for (const Bag& bag : bags) {
    for (const int member : bag) labels[member] = unused_label;
    ++unused_label;
  }
  for (int round = 0; round < options.regroup_rounds; ++round) {
    for (int begin = 0, end = 0; begin < tracklets.size(); begin = end) {
      while (end < tracklets.size() && tracklets[end].seed.frame == tracklets[begin].seed.frame) ++end;
      choose_bags_again(begin, end, neighbours, options.bag_similarity, labels, unused_label);
    }
  }
  std::map<int, Bag> by_label;
  for (int index = 0; index < tracklets.size(); ++index) by_label[labels[index]].push_back(index);
  std::vector<Bag> regrouped;
  regrouped.reserve(by_label.size());
  for (auto& [label, bag] : by_label) regrouped.push_back(std::move(bag));
  return regrouped;
}

}  // namespace

double similarity(const Tracklet& a, const Tracklet& b, double confident_score) {
  double overlap = 0;
  int confident_in_a = 0, confident_in_b = 0;
  for (int frame = std::max(a.frames.begin, b.frames.begin); frame < std::min(a.frames.end, b.frames.end); ++frame) {
    const bool in_a = a.at(frame).score > confident_score, in_b = b.at(frame).score > confident_score;
    confident_in_a += in_a;
    confident_in_b += in_b;
    if (in_a && in_b) overlap += iou(a.at(frame).box, b.at(frame).box);
  }
  return overlap > 0 ? overlap / std::sqrt(confident_in_a * confident_in_b) : 0;
}

std::vector<Bag> group_into_bags(std::span<const Tracklet> tracklets, const EbotOptions& options) {
  const auto neighbours = find_neighbours(tracklets, options.confident_score);
  std::vector<Bag> bags = options.closest_first ? join_closest_first(tracklets, neighbours, options.bag_similarity)
                                                : grow_one_at_a_time(tracklets, neighbours, options);
  bags = regroup(bags, tracklets, neighbours, options);
  std::ranges::sort(bags);
  return bags;
}

double density(const Bag& bag, std::span<const Tracklet> tracklets) {
  return static_cast<double>(bag.size()) / (tracklets[bag.back()].seed.frame - tracklets[bag.front()].seed.frame + 1);
}

}  // namespace egotrack
