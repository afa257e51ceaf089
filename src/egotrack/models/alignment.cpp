#include "egotrack/models/alignment.h"

#include <complex>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace egotrack {
namespace {

// As a complex number, a rotation with scaling is one multiplication.
using Complex = std::complex<double>;

Complex mean(std::span<const Point> points) {
  Complex sum;
  for (const Point& point : points) sum += Complex(point.x, point.y);
  return sum / static_cast<double>(points.size());
}

}  // namespace

cv::Matx23d similarity_transform(std::span<const Point> from, std::span<const Point> to) {
  const Complex from_centre = mean(from), to_centre = mean(to);
  Complex correlation;
  double spread = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Complex offset = Complex(from[i].x, from[i].y) - from_centre;
    correlation += std::conj(offset) * (Complex(to[i].x, to[i].y) - to_centre);
    spread += std::norm(offset);
  }
  const Complex turn = spread > 0 ? correlation / spread : 1.0, shift = to_centre - turn * from_centre;
  return {turn.real(), -turn.imag(), shift.real(), turn.imag(), turn.real(), shift.imag()};
}

Landmarks landmarks_of(const Detection& face) {
  if (face.landmarks) return *face.landmarks;
  Landmarks points{{{0.27, 0.40}, {0.73, 0.40}, {0.50, 0.58}, {0.31, 0.73}, {0.69, 0.73}}};
  for (Point& point : points) point = point_in(face.box, point);
  return points;
}

cv::Mat face_chip(const Picture& picture, std::span<const Point> in_picture, std::span<const Point> in_chip, int side) {
  std::vector<Point> decoded;
  for (const Point& point : in_picture) decoded.push_back({point.x * picture.scale(), point.y * picture.scale()});
  cv::Mat chip;
  cv::warpAffine(picture.bgr, chip, similarity_transform(decoded, in_chip), {side, side});
  return chip;
}

}  // namespace egotrack
