#pragma once

#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

#include "egotrack/core/observation.h"

namespace egotrack::redaction {

enum class Part {
  face,
  head,  // Of a body on which no face was found.
  body,
};

// A reason to think that someone shows at a place.
struct Clue {
  Box box;  // It may reach outside the picture.
  Part part = Part::face;
  float score = 0;      // The detector's.
  float margin = 0;     // How far the score is above what such a clue needs. Under 0 it is a hint, which needs company.
  bool turned = false;  // It was found in a view that is turned.

  bool sure() const { return score >= 0.88F || (score >= 0.6F && margin >= 0.3F); }
};

// All that redaction keeps of one frame's pixels.
struct Moment {
  Condition condition = Condition::usable;  // Any other is left out of the output.
  std::string damage;
  cv::Size size;
  double time_s = 0;   // Rising. Photos that show different scenes are put far apart, whatever their clocks say.
  bool still = false;  // A photo, whose clues no neighbour may be able to confirm.
  Motion motion;       // Of the background since the frame before.
  std::vector<Clue> clues;
};

// The share of `box` that lies in `other`.
inline double share_in(const Box& box, const Box& other) { return intersection(box, other).area() / box.area(); }

inline double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

// Where the head of an upright body is. The box of a near person holds only their top, so its width tells more.
inline Box head_of(const Box& body) {
  const double side = std::min({std::max(body.height / 6.5, 0.3 * body.width), 0.55 * body.width, 0.7 * body.height});
  return {body.centre().x - side / 2, body.top, side, 1.15 * side};
}

// Whether a face is where a body could have it, and large enough to be that body's.
inline bool could_own(const Box& body, const Box& face) {
  const Box head = head_of(body);
  return share_in(face, {body.left, body.top, body.width, 1.3 * head.height}) > 0.5 && face.height > 0.35 * head.height;
}

}  // namespace egotrack::redaction
