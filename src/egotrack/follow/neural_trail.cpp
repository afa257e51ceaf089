#include "egotrack/follow/neural_trail.h"

#include <utility>

namespace egotrack {
namespace {

constexpr std::size_t kMaxBytes = 80'000'000, kMinFrames = 8, kMaxFrames = 90;
constexpr double kMaxHiddenS = 1.5;
constexpr double kStrayIou = 0.4;

}  // namespace

Box between(const Box& a, const Box& b, double share) {
  return {std::lerp(a.left, b.left, share), std::lerp(a.top, b.top, share), std::lerp(a.width, b.width, share),
          std::lerp(a.height, b.height, share)};
}

void Trail::add(const View& view) {
  if (!moments_.empty() && moments_.back().view.frame == view.frame) return;
  moments_.push_back({view});
  const std::size_t frame_bytes = view.picture.bgr.total() * view.picture.bgr.elemSize();
  if (moments_.size() > std::clamp(kMaxBytes / frame_bytes, kMinFrames, kMaxFrames)) moments_.pop_front();
}

void Trail::set(const Box& box, bool sure) {
  moments_.back().box = box;
  moments_.back().sure = sure;
}

int Trail::last_sure() const {
  int at = latest() - 1;
  while (at >= 0 && !moments_[at].sure) --at;
  return at;
}

Box Trail::carried(int from, int to) const {
  Motion motion;
  for (int at = std::min(from, to) + 1; at <= std::max(from, to); ++at) motion = motion.then(moments_[at].view.motion);
  const Box& box = moments_[from].box;
  return Box::around((from < to ? motion : motion.inverse()).of(box.centre()), box.width, box.height);
}

void Trail::change(int at, const Box& box) {
  Moment& moment = moments_[at];
  if (moment.box.empty() && box.empty()) return;
  moment.box = box;
  moment.sure = moment.sure && !box.empty();
  corrections_.push_back({moment.view.frame, box.empty() ? std::nullopt : std::optional(box)});
}

void Trail::take_back(double since_s) {
  for (int at = latest() - 1; at >= 0 && moments_[at].view.elapsed_s >= since_s; --at) change(at, {});
}

void Trail::take_back_strays() {
  const int sure = last_sure();
  if (sure < 0) return;
  bool strayed = false;
  for (int at = sure + 1; at < latest(); ++at) {
    strayed = strayed || iou(moments_[at].box, carried(sure, at)) < kStrayIou;
    if (strayed) change(at, {});
  }
}

void Trail::fill_in(const Follow& follow) {
  int first = latest();
  for (const int sure = last_sure(); first - 1 > sure; --first) {
    const Box box = follow(moments_[first - 1].view, carried(first, first - 1));
    if (box.empty()) break;
    change(first - 1, box);
  }
  int before = first - 1;
  while (before >= 0 && moments_[before].box.empty()) --before;
  if (before >= 0) bridge(before, first);
}

void Trail::bridge(int from, int to) {
  if (moments_[to].view.elapsed_s - moments_[from].view.elapsed_s > kMaxHiddenS) return;
  const Box picture = moments_[to].view.picture.whole();
  std::vector<Box> path;
  for (int at = from + 1; at < to; ++at) {
    path.push_back(between(carried(from, at), carried(to, at), static_cast<double>(at - from) / (to - from)));
    if (intersection(path.back(), picture).width < 0.9 * path.back().width) return;
    if (intersection(path.back(), picture).height < 0.7 * path.back().height) return;
  }
  for (int at = from + 1; at < to; ++at) change(at, path[at - from - 1]);
}

void Trail::spread_correction(const Box& before) {
  const int sure = last_sure();
  if (sure < 0) return;
  const Box& after = moments_.back().box;
  for (int at = sure + 1; at < latest(); ++at) {
    const Box& box = moments_[at].box;
    if (box.empty()) continue;
    const Box corrected = Box::around(
        {box.centre().x + after.centre().x - before.centre().x, box.centre().y + after.centre().y - before.centre().y},
        box.width * after.width / before.width, box.height * after.height / before.height);
    change(at, between(box, corrected, std::lerp(0.5, 1, static_cast<double>(at - sure) / (latest() - sure))));
  }
}

std::vector<Correction> Trail::take_corrections() { return std::exchange(corrections_, {}); }

}  // namespace egotrack
