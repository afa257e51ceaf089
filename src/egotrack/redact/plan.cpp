#include "egotrack/redact/plan.h"

#include <algorithm>
#include <utility>

namespace egotrack::redaction {
namespace {

// A trail in one frame.
struct Cover {
  const Trail* trail = nullptr;
  Box box;

  bool is_sure_face() const { return trail->part == Part::face && trail->best.sure(); }
};
using Covers = std::vector<Cover>;

// The face's trail that lies best on a box. Null if none does.
const Trail* trail_on(const Box& face, const Covers& covers) {
  constexpr double kLeastIou = 0.25;
  const auto overlap = [&](const Cover& cover) { return cover.trail->part == Part::face ? iou(cover.box, face) : 0; };
  const auto best = std::ranges::max_element(covers, {}, overlap);
  return best != covers.end() && overlap(*best) >= kLeastIou ? best->trail : nullptr;
}

// Where two faces lie on each other, their trails may have changed owners.
bool is_crossed(const Cover& cover, const Covers& covers, int frame) {
  return std::ranges::any_of(covers, [&](const Cover& other) {
    return other.trail != cover.trail && other.is_sure_face() && other.trail->at(frame)->unseen_s == 0 &&
           iou(other.box, cover.box) > 0.3;
  });
}

Covers spared_in(int frame, std::span<const Covers> covers, const KeptFaces& kept) {
  const auto after = kept.lower_bound(frame);
  if (after == kept.end() || (after == kept.begin() && after->first != frame)) return {};
  const bool examined = after->first == frame;
  const auto before = examined ? after : std::prev(after);
  const auto confirms = [&](const KeptFaces::value_type& entry, const Trail* trail) {
    return std::ranges::any_of(entry.second,
                               [&](const KeptFace& face) { return trail_on(face.box, covers[entry.first]) == trail; });
  };
  Covers spared;
  for (const Cover& cover : covers[frame]) {
    if (confirms(*before, cover.trail) && confirms(*after, cover.trail) &&
        (examined || !is_crossed(cover, covers[frame], frame)))
      spared.push_back(cover);
  }
  return spared;
}

// Its mask then stays whole. Any other is a guess, and what lies under it within a kept face is known.
bool may_be_neighbour(const Cover& cover, const Box& kept) {
  return cover.is_sure_face() ||
         (cover.trail->part == Part::face && cover.trail->best.score >= 0.5 && cover.box.side() < 1.6 * kept.side());
}

// A second and weaker clue to a kept face: a part of it, its head, or the face taken too large.
bool echoes(const Cover& cover, const Box& kept) {
  if (cover.trail->part == Part::head) return share_in(kept, cover.box) > 0.4 && cover.box.side() < 2.5 * kept.side();
  if (cover.trail->part == Part::body) return false;
  if (cover.is_sure_face()) return share_in(cover.box, kept) > 0.9;
  if (may_be_neighbour(cover, kept) && cover.box.side() > 0.7 * kept.side()) return iou(cover.box, kept) > 0.5;
  return share_in(cover.box, kept.grown(1.3)) > 0.7 ||
         (share_in(kept, cover.box) > 0.6 && cover.box.side() < 2 * kept.side());
}

void spare(const Cover& kept, Covers& covers) {
  std::erase_if(covers, [&](const Cover& cover) { return cover.trail == kept.trail || echoes(cover, kept.box); });
  // A body is spared only if it can be nobody else's, and they can have no other.
  const auto is_theirs = [&](const Cover& body) {
    return body.trail->part == Part::body && could_own(body.box, kept.box);
  };
  if (std::ranges::count_if(covers, is_theirs) != 1) return;
  const auto body = std::ranges::find_if(covers, is_theirs);
  const auto claims = [&](const Cover& face) { return face.is_sure_face() && could_own(body->box, face.box); };
  if (std::ranges::none_of(covers, claims)) covers.erase(body);
}

// Where the body is of a face that the body detector missed.
Box body_under(const Box& face) {
  return {face.centre().x - 1.75 * face.width, face.top - 0.3 * face.height, 3.5 * face.width, 9 * face.height};
}

// A face's mask takes in the hairline, the ears and the chin, by which people are known too.
Box with_margin(Box box, Part part) {
  // The box of a face in profile, or half hidden, is narrower than its head.
  if (part == Part::face) box = Box::around(box.centre(), std::max(box.width, 0.78 * box.height), box.height);
  constexpr double kLeastMargin = 2;  // A tiny face's box is off by a pixel or two.
  const auto [across, down] = part == Part::face   ? std::pair(1.5, 1.45)
                              : part == Part::head ? std::pair(1.35, 1.25)
                                                   : std::pair(1.2, 1.1);
  return Box::around(box.centre(), across * box.width + 2 * kLeastMargin, down * box.height + 2 * kLeastMargin);
}

// A mask that comes near the picture's edge goes on past it, so that neither a strip nor a round corner stays open.
Box past_near_edges(const Box& area, cv::Size picture) {
  const double side = std::min(area.width, area.height), near = 0.08 * side, past = 0.25 * side;
  const auto lower = [&](double at) { return at < near ? std::min(at, -past) : at; };
  const auto upper = [&](double at, int edge) { return at > edge - near ? std::max(at, edge + past) : at; };
  const double left = lower(area.left), top = lower(area.top);
  return {left, top, upper(area.right(), picture.width) - left, upper(area.bottom(), picture.height) - top};
}

void cut_hole(std::vector<Mask>& masks, const Box& hole) {
  for (const Mask& mask : std::exchange(masks, {})) {
    const Box &all = mask.area, gap = intersection(all, hole);
    if (gap.empty()) {
      masks.push_back(mask);
      continue;
    }
    for (const Box& piece : {Box{all.left, all.top, all.width, gap.top - all.top},
                             Box{all.left, gap.bottom(), all.width, all.bottom() - gap.bottom()},
                             Box{all.left, gap.top, gap.left - all.left, gap.height},
                             Box{gap.right(), gap.top, all.right() - gap.right(), gap.height}}) {
      if (std::min(piece.width, piece.height) >= 1) masks.push_back({piece});
    }
  }
}

std::vector<Mask> masks_of(const Covers& covers, const Covers& spared, cv::Size picture, bool whole_bodies) {
  std::vector<Mask> masks;
  for (const Cover& cover : covers) {
    const auto add = [&](const Box& area) {
      if (intersection(area, Box::whole(picture.width, picture.height)).empty()) return;
      std::vector<Mask> pieces{{past_near_edges(area, picture), /*rounded=*/true}};
      for (const Cover& kept : spared) {
        if (!may_be_neighbour(cover, kept.box)) cut_hole(pieces, kept.box);
      }
      masks.insert(masks.end(), pieces.begin(), pieces.end());
    };
    add(with_margin(cover.box, cover.trail->part));
    const auto owns = [&](const Cover& body) {
      return body.trail->part == Part::body && could_own(body.box, cover.box);
    };
    if (whole_bodies && cover.is_sure_face() && std::ranges::none_of(covers, owns)) add(body_under(cover.box));
  }
  return masks;
}

}  // namespace

Plan plan_masks(std::span<const Moment> moments, std::span<const Trail> trails, std::span<const KeptFaces> kept,
                bool whole_bodies) {
  std::vector<Covers> covers(moments.size());
  for (const Trail& trail : trails) {
    for (const Place& place : trail.places) covers[place.frame].push_back({&trail, place.box});
  }
  Plan plan;
  for (int frame = 0; frame < moments.size(); ++frame) {
    Covers spared;
    for (const KeptFaces& faces : kept) std::ranges::copy(spared_in(frame, covers, faces), std::back_inserter(spared));
    Covers hidden = covers[frame];
    for (const Cover& face : spared) spare(face, hidden);
    plan.spared_frames += !spared.empty();
    plan.masks.push_back(masks_of(hidden, spared, moments[frame].size, whole_bodies));
  }
  return plan;
}

}  // namespace egotrack::redaction
