#include "egotrack/crowd/paths.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core/matx.hpp>

#include "egotrack/crowd/course.h"

namespace egotrack::crowd {
namespace {

constexpr double kBodySmoothingS = 0.3;
constexpr double kFaceSmoothingS = 0.05;
// The longest gaps that are filled. A hidden body is still there, but a face that is gone has mostly turned away.
constexpr double kBodyFilledS = 4;
constexpr double kFaceFilledS = 0.35;
constexpr double kFurthestFilled = 3;  // In sides of the box.
constexpr double kLeastInView = 0.55;  // Of a box's area.

cv::Vec4d numbers_of(const Box& box) { return {box.left, box.top, box.width, box.height}; }
Box box_of(const cv::Vec4d& numbers) { return {numbers[0], numbers[1], numbers[2], numbers[3]}; }

// The hits' boxes. One that a side of the picture cuts short has the shape of the nearest in time that is whole.
std::vector<Box> whole_boxes(const Clip& clip, BodyPart part, std::span<const Hit> hits) {
  constexpr double kShapeLastsS = 2;
  const auto widened = [&](Hit hit, double width_to_height) {
    const Box& box = clip.at(part, hit).box;
    return uncut(box, {0, 0, width_to_height * box.height, 0}, picture_of(clip.observations[hit.frame]));
  };
  std::vector<Hit> whole;
  std::ranges::copy_if(hits, std::back_inserter(whole),
                       [&](Hit hit) { return widened(hit, 100) == clip.at(part, hit).box; });
  std::vector<Box> boxes;
  for (const Hit hit : hits) {
    const auto apart_s = [&](Hit other) { return std::abs(clip.seconds(hit.frame, other.frame)); };
    auto nearest = std::ranges::lower_bound(whole, hit.frame, {}, &Hit::frame);
    if (nearest != whole.begin() && (nearest == whole.end() || apart_s(nearest[-1]) < apart_s(*nearest))) --nearest;
    const Box shape = clip.at(part, nearest != whole.end() && apart_s(*nearest) < kShapeLastsS ? *nearest : hit).box;
    boxes.push_back(widened(hit, shape.width / shape.height));
  }
  return boxes;
}

// The value at this hit of a straight line through the hits about it, once the camera's motion is taken out of them.
Box smoothed(const Clip& clip, BodyPart part, std::span<const Hit> hits, std::span<const Box> whole, int at) {
  const double spread_s = part == kBody ? kBodySmoothingS : kFaceSmoothingS;
  const int frame = hits[at].frame;
  const Box own = whole[at], picture = picture_of(clip.observations[frame]);
  const auto is_near = [&](int i) { return std::abs(clip.seconds(frame, hits[i].frame)) < 3 * spread_s; };
  int first = at;
  while (first > 0 && is_near(first - 1)) --first;

  double weights = 0, times = 0, squares = 0;
  cv::Vec4d boxes, products;
  for (int i = first; i < std::ssize(hits) && is_near(i); ++i) {
    const Detection& detection = clip.at(part, hits[i]);
    const Motion camera = clip.motion(hits[i].frame, frame);
    const Box box = camera.of(uncut(whole[i], camera.inverse().of(own), picture));
    const double time = clip.seconds(frame, hits[i].frame) / spread_s;
    // A box that is far off tells of a fault in the camera's motion.
    const double weight = std::exp(-time * time / 2) * detection.score * iou(box, own);
    weights += weight;
    times += weight * time;
    squares += weight * (time * time + 0.05);
    boxes += weight * numbers_of(box);
    products += weight * time * numbers_of(box);
  }
  return box_of((squares * boxes - times * products) / (weights * squares - times * times));
}

class PathWriter {
 public:
  PathWriter(const Clip& clip, BodyPart part) : clip_(clip), part_(part) {}

  void add(PathPoint point) {
    const Observation& observation = clip_.observations[point.frame];
    const Box in_view = intersection(point.box, picture_of(observation));
    if (observation.condition != Condition::usable || in_view.empty()) return;
    if (in_view.area() < kLeastInView * point.box.area()) return;
    point.box = in_view;
    path_.push_back(point);
  }

  bool can_fill(const PathPoint& from, const PathPoint& to) const {
    if (clip_.seconds(from.frame, to.frame) > (part_ == kBody ? kBodyFilledS : kFaceFilledS)) return false;
    const Point start = clip_.motion(from.frame, to.frame).of(from.box.centre()), end = to.box.centre();
    return std::hypot(end.x - start.x, end.y - start.y) < kFurthestFilled * std::max(from.box.side(), to.box.side());
  }

  void fill(const PathPoint& from, const PathPoint& to) {
    const Motion whole = clip_.motion(from.frame, to.frame), back = whole.inverse();
    const Box picture = picture_of(clip_.observations[from.frame]);
    const Box start = uncut(from.box, back.of(to.box), picture);
    const Box end = back.of(uncut(to.box, whole.of(from.box), picture));
    Motion camera;
    for (int frame = from.frame + 1; frame < to.frame; ++frame) {
      camera = camera.then(clip_.observations[frame].motion);
      const double share = clip_.seconds(from.frame, frame) / std::max(clip_.seconds(from.frame, to.frame), 1e-6);
      const double unseen_s = std::min(clip_.seconds(from.frame, frame), clip_.seconds(frame, to.frame));
      add({frame, camera.of(box_of((1 - share) * numbers_of(start) + share * numbers_of(end))),
           static_cast<float>(std::lerp(from.confidence, to.confidence, share) / (1 + unseen_s))});
    }
  }

  // Half-way to the look at which it was not found, or to the clip's end.
  void hold(const PathPoint& point, int direction) {
    int look = point.frame + direction;
    const auto in_clip = [&] { return look >= 0 && look < clip_.size(); };
    while (in_clip() && !is_look(clip_.observations[look], part_) && std::abs(clip_.seconds(point.frame, look)) < 0.5)
      look += direction;
    const int frames = (std::abs(look - point.frame) - 1) / (in_clip() ? 2 : 1);
    for (int i = 1; i <= frames; ++i) {
      const int frame = direction > 0 ? point.frame + i : point.frame - frames + i - 1;
      add({frame, clip_.motion(point.frame, frame).of(point.box), point.confidence});
    }
  }

  std::vector<PathPoint> finish() { return std::move(path_); }

 private:
  const Clip& clip_;
  BodyPart part_;
  std::vector<PathPoint> path_;
};

}  // namespace

std::vector<PathPoint> path_through(const Clip& clip, BodyPart part, std::span<const Hit> hits) {
  PathWriter writer(clip, part);
  const std::vector<Box> whole = whole_boxes(clip, part, hits);
  std::optional<PathPoint> before;
  for (int i = 0; i < std::ssize(hits); ++i) {
    const PathPoint point{hits[i].frame, smoothed(clip, part, hits, whole, i), clip.at(part, hits[i]).score,
                          hits[i].index};
    if (before && writer.can_fill(*before, point)) {
      writer.fill(*before, point);
    } else {
      if (before) writer.hold(*before, 1);
      writer.hold(point, -1);
    }
    writer.add(point);
    before = point;
  }
  if (before) writer.hold(*before, 1);
  return writer.finish();
}

}  // namespace egotrack::crowd
