#include "egotrack/bags/prototype.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "egotrack/bags/confidence.h"

namespace egotrack {
namespace {

constexpr double kSameClaimIou = 0.4;

// What one bag's tracklets say about one photo.
struct Ballot {
  const Match* seed = nullptr;
  std::vector<std::pair<const Match*, double>> matches;  // Of the seeds in other photos, each with its weight.
  bool in_short_gap = false;                             // Between two near seeds, the person is probably still there.
};

// Equation 3, and the box with the largest summed IoU. A match on a face that another bag has won counts for nothing.
Vote count(const Ballot& ballot, std::span<const Box> won, const EbotOptions& options) {
  std::vector<std::pair<const Match*, double>> free;
  double weights = options.vote_doubt;
  for (const auto& [match, weight] : ballot.matches) {
    weights += weight;
    const auto covers = [&](const Box& box) { return iou(box, match->box) > kSameClaimIou; };
    if (!match->box.empty() && std::ranges::none_of(won, covers)) free.emplace_back(match, weight);
  }
  const Match* winner = ballot.seed;
  if (!winner && !free.empty()) {
    std::vector<double> support(free.size());
    for (int one = 0; one < free.size(); ++one) {
      for (const auto& [other, weight] : free) support[one] += other->score * iou(free[one].first->box, other->box);
    }
    winner = free[std::ranges::max_element(support) - support.begin()].first;
  }
  if (!winner) return {};
  double scores = 0;
  for (const auto& [match, weight] : free) {
    scores += weight * match->score * std::lerp(1.0, iou(match->box, winner->box), options.vote_agreement);
  }
  const float confidence = ballot.matches.empty() ? 0 : scores / weights;
  const double level = options.occlusion_level / (ballot.in_short_gap ? 2 : 1);
  return {.match = {winner->box, confidence, winner->detection},
          .is_seed = ballot.seed != nullptr,
          .occluded = !ballot.seed && confidence < level};
}

// The bags take their boxes in turn: first those that have a seed in the photo, then the most confident.
void settle_photo(int frame, std::map<int, Ballot> ballots, std::span<Prototype> prototypes,
                  const EbotOptions& options) {
  std::vector<Box> won;
  std::map<int, Vote> votes;
  for (const auto& [bag, ballot] : ballots) votes[bag] = count(ballot, won, options);
  while (!votes.empty()) {
    const auto strongest = std::ranges::max_element(
        votes, {}, [](const auto& entry) { return std::pair(entry.second.is_seed, entry.second.match.score); });
    const auto [bag, vote] = *strongest;
    votes.erase(strongest);
    prototypes[bag].votes[frame - prototypes[bag].frames.begin] = vote;
    if (vote.occluded) continue;
    won.push_back(vote.match.box);
    for (auto& [rival, claim] : votes) {
      if (iou(claim.match.box, vote.match.box) > kSameClaimIou) claim = count(ballots[rival], won, options);
    }
  }
}

// Over the photos from the first sighting to the last: a person is not occluded before they come or after they go.
double prototype_confidence(std::span<const Vote> votes, const EbotOptions& options) {
  while (votes.front().occluded) votes = votes.subspan(1);
  while (votes.back().occluded) votes = votes.first(votes.size() - 1);
  std::vector<float> confidences;
  for (const Vote& vote : votes) confidences.push_back(vote.match.score);
  return overall_confidence(confidences, options);
}

}  // namespace

std::vector<Prototype> extract_prototypes(std::span<const Bag> bags, std::span<const Tracklet> tracklets,
                                          const EbotOptions& options) {
  std::vector<Prototype> prototypes;
  std::map<int, std::map<int, Ballot>> ballots;  // By frame, then by bag.
  for (int bag = 0; bag < bags.size(); ++bag) {
    const FrameRange frames{tracklets[bags[bag].front()].frames.begin, tracklets[bags[bag].back()].frames.end};
    prototypes.push_back({frames, std::vector<Vote>(frames.size())});
    int last_seed = tracklets[bags[bag].front()].seed.frame;
    for (const int member : bags[bag]) {
      const Tracklet& tracklet = tracklets[member];
      const FrameRange gap{std::exchange(last_seed, tracklet.seed.frame) + 1, tracklet.seed.frame};
      for (int frame = tracklet.frames.begin; frame < tracklet.frames.end; ++frame) {
        Ballot& ballot = ballots[frame][bag];
        ballot.in_short_gap |= gap.contains(frame) && gap.size() <= options.short_gap;
        if (frame == tracklet.seed.frame) {
          ballot.seed = &tracklet.at(frame);
        } else {
          ballot.matches.emplace_back(&tracklet.at(frame),
                                      1 / (1 + options.vote_fading * std::abs(frame - tracklet.seed.frame)));
        }
      }
    }
  }
  for (auto& [frame, by_bag] : ballots) settle_photo(frame, std::move(by_bag), prototypes, options);
  for (Prototype& prototype : prototypes) prototype.confidence = prototype_confidence(prototype.votes, options);
  return prototypes;
}

}  // namespace egotrack
