#include "egotrack/people/agreement.h"

namespace egotrack {
namespace {

// Two detectors frame one face very differently, and two faces hardly overlap. Bodies do.
constexpr double kSameFaceIou = 0.3, kSameBodyIou = 0.5;

bool is_head_of(const Box& face, const Box& body) {
  const Box shoulders_up{body.left, body.top, body.width, body.height / 2};
  return !face.empty() && intersection(face, shoulders_up).area() >= 0.8 * face.area();
}

}  // namespace

double agreement(const Sighting& a, const Sighting& b) {
  if (!a.face.empty() && !b.face.empty()) {
    const double overlap = iou(a.face, b.face);
    return overlap >= kSameFaceIou ? 2 + overlap : 0;
  }
  if (!a.body.empty() && !b.body.empty()) {
    const double overlap = iou(a.body, b.body);
    return overlap >= kSameBodyIou ? 1 + overlap : 0;
  }
  return is_head_of(a.face, b.body) || is_head_of(b.face, a.body);
}

}  // namespace egotrack
