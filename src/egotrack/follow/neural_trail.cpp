#include "egotrack/follow/neural_trail.h"

#include <utility>

#include "egotrack/motion/box_flow.h"

namespace egotrack {
namespace {

constexpr std::size_t kMaxBytes = 80'000'000, kMinFrames = 8, kMaxFrames = 90;
constexpr double kMaxHiddenS = 1.5;
constexpr double kStrayIou = 0.4, kSamePathIou = 0.3;
constexpr double kSharedAtOnce = 0.5;  // Of a correction: VitTrack errs partly from the first frame after a check.
constexpr double kBetterLikeness = 0.05;
constexpr double kWhollyAcross = 0.9, kWhollyDown = 0.7;  // Shares in view. Someone near is often cut at the knees.

}  // namespace

void Trail::add(const View& view) {
  moments_.push_back({view});
  const std::size_t frame_bytes = view.picture.bgr.total() * view.picture.bgr.elemSize();
  if (moments_.size() > std::clamp(kMaxBytes / frame_bytes, kMinFrames, kMaxFrames)) moments_.pop_front();
}

void Trail::set(const Box& box, std::optional<double> likeness) {
  moments_.back().box = box;
  moments_.back().likeness = likeness;
}

std::optional<Box> Trail::last_box_by_flow(Point expected) const {
  if (latest() < 1 || moments_[latest() - 1].box.empty()) return {};
  const Moment& before = moments_[latest() - 1];
  return moved_by_flow(before.view.picture, before.box, moments_.back().view.picture, expected);
}

int Trail::last_sure() const {
  int at = latest() - 1;
  while (at >= 0 && !moments_[at].likeness) --at;
  return at;
}

Box Trail::carried(const Box& box, int from, int to) const {
  Motion motion;
  for (int at = std::min(from, to) + 1; at <= std::max(from, to); ++at) motion = motion.then(moments_[at].view.motion);
  return Box::around((from < to ? motion : motion.inverse()).of(box.centre()), box.width, box.height);
}

void Trail::change(int at, const Box& box) {
  Moment& moment = moments_[at];
  if (moment.box.empty() && box.empty()) return;
  moment.box = box;
  moment.likeness.reset();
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
    strayed = strayed || iou(moments_[at].box, carried(moments_[sure].box, sure, at)) < kStrayIou;
    if (strayed) change(at, {});
  }
}

std::optional<std::vector<Box>> Trail::retrace(const Box& box, double likeness, const Follow& follow) const {
  std::vector<Box> path{box};
  double lead = 0;  // Of the find over what was followed beside it.
  for (int at = latest() - 1; at >= 0; --at) {
    const Moment& moment = moments_[at];
    const Box earlier = follow(moment.view, carried(path.back(), at + 1, at));
    if (earlier.empty() || (moment.likeness && iou(earlier, moment.box) > kSamePathIou)) break;
    if (moment.likeness) lead += likeness - *moment.likeness - kBetterLikeness;
    path.push_back(earlier);
  }
  if (lead < 0) return {};
  return path;
}

double Trail::fill_in(const std::vector<Box>& path) {
  const int first = latest() + 1 - std::ssize(path);
  moments_.back().box = path.front();
  for (int at = first; at < latest(); ++at) change(at, path[latest() - at]);
  int before = first - 1;
  while (before >= 0 && moments_[before].box.empty()) --before;
  return moments_[before >= 0 && bridge(before, first) ? before + 1 : first].view.elapsed_s;
}

bool Trail::bridge(int from, int to) {
  if (moments_[to].view.elapsed_s - moments_[from].view.elapsed_s > kMaxHiddenS) return false;
  std::vector<Box> path;
  for (int at = from + 1; at < to; ++at) {
    const Box box = between(carried(moments_[from].box, from, at), carried(moments_[to].box, to, at),
                            static_cast<double>(at - from) / (to - from));
    const Box visible = intersection(box, moments_[at].view.picture.whole());
    if (visible.width < kWhollyAcross * box.width || visible.height < kWhollyDown * box.height) return false;
    path.push_back(box);
  }
  for (int at = from + 1; at < to; ++at) change(at, path[at - from - 1]);
  return true;
}

void Trail::spread_correction(const Box& before, const Box& after) {
  const int sure = last_sure();
  if (sure < 0) return;
  for (int at = sure + 1; at < latest(); ++at) {
    const Box& box = moments_[at].box;
    if (box.empty()) continue;
    const Box corrected = Box::around(
        {box.centre().x + after.centre().x - before.centre().x, box.centre().y + after.centre().y - before.centre().y},
        box.width * after.width / before.width, box.height * after.height / before.height);
    change(at,
           between(box, corrected, std::lerp(kSharedAtOnce, 1, static_cast<double>(at - sure) / (latest() - sure))));
  }
}

std::vector<Correction> Trail::take_corrections() { return std::exchange(corrections_, {}); }

}  // namespace egotrack
