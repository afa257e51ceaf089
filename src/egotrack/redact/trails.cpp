#include "egotrack/redact/trails.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "egotrack/core/assignment.h"

namespace egotrack::redaction {
namespace {

// How long a trail waits for its next clue, and how far it reaches beyond its ends. Even a weak one must span the time
// from one turn of a view to the next.
struct Patience {
  double gap_s, hold_s;
};
constexpr Patience kSure{3, 0.45}, kWeak{0.65, 0.2};
constexpr double kSlackS = 0.005;

struct Link {
  int frame = 0;
  Clue clue;
};
using Chain = std::vector<Link>;

// A chain that may still get links. Its boxes are carried along by the camera's motion.
struct OpenChain {
  Chain links;
  Box last;
  std::optional<Box> last_sure;  // Faint clues may lead a chain astray while its face is hidden.
  double renewed_s = 0;          // Hints alone do not keep a chain open.
};

double agreement(const Box& expected, const Box& found, double waited_s) {
  const double growth = std::abs(std::log(found.side() / expected.side()));
  const double reach = expected.side() * std::min(0.5 + 4 * waited_s, 2.0);
  const double nearness = 1 - distance(found.centre(), expected.centre()) / reach;
  return nearness > 0 && growth < 0.7 ? (nearness + 0.7 - growth) / (1 + waited_s) : 0;
}

// A sure chain has the first choice, above all of a sure clue.
double fit(const OpenChain& chain, const Clue& clue, double waited_s) {
  if (clue.part != chain.links.back().clue.part) return 0;
  const double with_last = agreement(chain.last, clue.box, waited_s);
  if (!chain.last_sure) return with_last;
  return std::max(with_last, agreement(*chain.last_sure, clue.box, waited_s)) * (clue.sure() ? 8 : 1.5 + clue.score);
}

std::vector<Chain> link_clues(std::span<const Moment> moments) {
  std::vector<Chain> finished;
  std::vector<OpenChain> open;
  for (int frame = 0; frame < moments.size(); ++frame) {
    const Moment& now = moments[frame];
    for (OpenChain& chain : open) {
      chain.last = now.motion.of(chain.last);
      if (chain.last_sure) chain.last_sure = now.motion.of(*chain.last_sure);
      // Each photo of a burst is searched in full, so no face stays lost for long.
      if (now.time_s - chain.renewed_s > (chain.last_sure && !now.still ? kSure : kWeak).gap_s)
        finished.push_back(std::exchange(chain.links, {}));
    }
    std::erase_if(open, [](const OpenChain& chain) { return chain.links.empty(); });

    ScoreMatrix fits(now.clues.size(), open.size());
    for (int chain = 0; chain < fits.columns(); ++chain) {
      const double waited_s = now.time_s - moments[open[chain].links.back().frame].time_s;
      for (int clue = 0; clue < fits.rows(); ++clue) fits(clue, chain) = fit(open[chain], now.clues[clue], waited_s);
    }
    std::vector<int> chain_of(now.clues.size(), -1);
    for (const Pairing& pair : assign(fits)) chain_of[pair.row] = pair.column;
    for (std::size_t i = 0; i < now.clues.size(); ++i) {
      const Clue& clue = now.clues[i];
      OpenChain& chain = chain_of[i] >= 0 ? open[chain_of[i]] : open.emplace_back();
      if (clue.margin >= 0 || chain.links.empty()) chain.renewed_s = now.time_s;
      chain.links.push_back({frame, clue});
      chain.last = clue.box;
      if (clue.part == Part::face && clue.sure()) chain.last_sure = clue.box;
    }
  }
  for (OpenChain& chain : open) finished.push_back(std::move(chain.links));
  return finished;
}

// A video has many frames in which to find a face, and as many in which to imagine one.
bool is_believed(const Chain& chain, std::span<const Moment> moments) {
  constexpr double kNeededWeight = 0.15, kWeightOfAny = 0.03;
  double weight = 0;
  for (const auto& [frame, clue] : chain) {
    if (clue.margin >= 0) weight += moments[frame].still || clue.sure() ? kNeededWeight : kWeightOfAny + clue.margin;
  }
  return weight >= kNeededWeight;
}

Box hull(const Box& a, const Box& b) {
  const double left = std::min(a.left, b.left), top = std::min(a.top, b.top);
  return {left, top, std::max(a.right(), b.right()) - left, std::max(a.bottom(), b.bottom()) - top};
}

// Draws a chain's places.
class Tracer {
 public:
  explicit Tracer(std::span<const Moment> moments) : moments_(moments) {}

  std::vector<Place> trace(const Chain& chain, const Patience& patience) const {
    std::vector<Place> places = held(chain, -1, patience.hold_s);
    std::ranges::reverse(places);
    for (auto link = chain.begin(); link != chain.end(); ++link) {
      if (link != chain.begin()) bridge(link[-1], *link, places);
      places.push_back({link->frame, link->clue.box});
    }
    std::ranges::copy(held(chain, +1, patience.hold_s), std::back_inserter(places));

    // A face that is half hidden, or blurred, is found too small or in the wrong place.
    const Link* before = nullptr;
    for (const Link& link : chain) {
      if (!link.clue.sure()) continue;
      std::vector<Place> expected;
      if (before && apart_s(before->frame, link.frame) <= 2 * patience.gap_s) bridge(*before, link, expected);
      for (const Place& place : expected) {
        Box& box = places[place.frame - places.front().frame].box;
        box = hull(box, place.box);
      }
      before = &link;
    }
    return places;
  }

 private:
  double apart_s(int a, int b) const { return std::abs(moments_[a].time_s - moments_[b].time_s); }

  // Where the camera's motion takes a box, from one frame to the next or the one before.
  Box stepped(const Box& box, int from, int way) const {
    return (way > 0 ? moments_[from + 1].motion : moments_[from].motion.inverse()).of(box);
  }

  Box carried(Box box, int from, int to) const {
    for (const int way = to > from ? 1 : -1; from != to; from += way) box = stepped(box, from, way);
    return box;
  }

  static Place unseen(int frame, const Box& box, double unseen_s) {
    constexpr double kGrowthPerS = 0.6, kMostGrowth = 0.3;
    const double room = std::min(box.width, box.height) * std::min(kGrowthPerS * unseen_s, kMostGrowth);
    return {frame, Box::around(box.centre(), box.width + room, box.height + room), unseen_s};
  }

  void bridge(const Link& from, const Link& to, std::vector<Place>& places) const {
    Box onward = from.clue.box, backward = carried(to.clue.box, to.frame, from.frame);
    for (int frame = from.frame + 1; frame < to.frame; ++frame) {
      onward = stepped(onward, frame - 1, +1);
      backward = stepped(backward, frame - 1, +1);
      const double since_s = apart_s(from.frame, frame), until_s = apart_s(frame, to.frame);
      const double share = since_s / std::max(since_s + until_s, kSlackS);
      Box box = between(onward, backward, share);
      // What hides a face can pass for the background. Only a wide swing is surely the camera's.
      if (const Box unmoved = between(from.clue.box, to.clue.box, share); iou(box, unmoved) > 0)
        box = hull(box, unmoved);
      // Across a long gap the two ends may be two people, each of whom stayed a while.
      if (since_s + until_s > kWeak.gap_s && std::min(since_s, until_s) <= kSure.hold_s)
        box = hull(box, since_s < until_s ? onward : backward);
      places.push_back(unseen(frame, box, std::min(since_s, until_s)));
    }
  }

  // Beyond an end the owner may have stopped, or gone on as before. The places cover both, nearest first.
  std::vector<Place> held(const Chain& chain, int way, double hold_s) const {
    constexpr double kSpeedSpanS = 0.2;
    const int last = way > 0 ? chain.size() - 1 : 0;
    int earlier = last;
    while (0 <= earlier - way && earlier - way < chain.size() &&
           apart_s(chain[earlier].frame, chain[last].frame) < kSpeedSpanS)
      earlier -= way;
    const int end = chain[last].frame;
    Box stopped = chain[last].clue.box;
    const Point from = carried(chain[earlier].clue.box, chain[earlier].frame, end).centre(), to = stopped.centre();
    const double span_s = std::max(apart_s(chain[earlier].frame, end), kSpeedSpanS);

    std::vector<Place> places;
    for (int frame = end + way; 0 <= frame && frame < moments_.size(); frame += way) {
      const double after_s = apart_s(frame, end);
      if (after_s > hold_s + kSlackS) break;
      stopped = stepped(stopped, frame - way, way);
      Box gone_on = stopped;
      gone_on.left += (to.x - from.x) * after_s / span_s;
      gone_on.top += (to.y - from.y) * after_s / span_s;
      places.push_back(unseen(frame, hull(stopped, gone_on), after_s));
    }
    return places;
  }

  std::span<const Moment> moments_;
};

}  // namespace

const Place* Trail::at(int frame) const {
  if (places.empty() || frame < places.front().frame || frame > places.back().frame) return nullptr;
  return &places[frame - places.front().frame];
}

std::vector<Trail> find_trails(std::span<const Moment> moments) {
  std::vector<Trail> trails;
  for (const Chain& chain : link_clues(moments)) {
    const Link& best = *std::ranges::max_element(
        chain, {}, [](const Link& link) { return std::pair(link.clue.sure(), link.clue.margin); });
    Trail& trail = trails.emplace_back(best.clue.part, best.clue, best.frame, is_believed(chain, moments));
    if (trail.believed) trail.places = Tracer(moments).trace(chain, best.clue.sure() ? kSure : kWeak);
  }
  return trails;
}

}  // namespace egotrack::redaction
