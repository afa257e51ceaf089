#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "egotrack/core/observation.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// The rotation, scaling and shift that take `from` nearest to `to`, in the least-squares sense.
cv::Matx23d similarity_transform(std::span<const Point> from, std::span<const Point> to);

inline Point transformed(const cv::Matx23d& transform, Point point) {
  const cv::Vec2d place = transform * cv::Vec3d(point.x, point.y, 1);
  return {place[0], place[1]};
}

// The place at these shares of a box's width and height.
inline Point point_in(const Box& box, Point shares) {
  return {box.left + shares.x * box.width, box.top + shares.y * box.height};
}

// The face's landmarks, or those of an average face that looks straight out of its box.
Landmarks landmarks_of(const Detection& face);

// A square picture of a face in which the points `in_picture`, at full size, fall nearest to `in_chip`.
cv::Mat face_chip(const Picture& picture, std::span<const Point> in_picture, std::span<const Point> in_chip, int side);

}  // namespace egotrack
