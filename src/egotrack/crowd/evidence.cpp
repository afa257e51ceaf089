#include "egotrack/crowd/evidence.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "egotrack/core/assignment.h"

namespace egotrack::crowd {
namespace {

// How far from its course a box may turn up, in its own sides.
constexpr double kJitter = 0.15;
constexpr double kWanderPerS = 0.4;
constexpr double kUnknownSpeed = 0.7;  // Of something that has only just been seen.
constexpr double kCameraError = 0.08;  // As a share of the way that the camera's motion carried it.
constexpr double kFaceSpread = 1.5;    // Faces are small for their speed.
// How far its size may change, as a logarithm.
constexpr double kSizeJitter = 0.2;
constexpr double kSizeWanderPerS = 0.2;
// The same two spreads for someone else.
constexpr double kAnywhere = 2.5;
constexpr double kAnySize = 0.5;
constexpr double kTails = 6;  // Degrees of freedom.
// The chance that the course says nothing: at once, and added with the square of the gap.
constexpr double kSurprise = 0.02;
constexpr double kSurprisePerS = 0.1;

double square(double value) { return value * value; }

// How much likelier the hit is as the course's next than as anyone's.
double odds_of_arrival(const Clip& clip, const Tracklet& from, Direction direction, Hit hit) {
  Course course = course_of(clip, from.part, from.hits, direction);
  const int start = direction == kForwards ? from.last() : from.first();
  for (int frame = start; frame != hit.frame; frame += direction)
    course.advance(clip.motion(frame, frame + direction), std::abs(clip.seconds(frame, frame + direction)));

  const Box picture = picture_of(clip.observations[hit.frame]), detected = clip.at(from.part, hit).box;
  const Box found = uncut(detected, course.box(), picture);
  const Box expected = uncut(course.box(), found, picture);
  const double side = std::sqrt(expected.side() * found.side()), gap_s = course.unseen_s();
  const double wander = kWanderPerS + kUnknownSpeed / (1 + course.followed_s() / 0.2);
  const double spread = (from.part == kFace ? kFaceSpread : 1) *
                        std::hypot(kJitter, wander * gap_s, kCameraError * course.carried() / side);
  const double size_spread = std::hypot(kSizeJitter, kSizeWanderPerS * gap_s);
  const double distance =
      std::hypot(found.centre().x - expected.centre().x, found.centre().y - expected.centre().y) / side;
  const double misfit = square(distance / spread) + square(std::log(found.height / expected.height) / size_spread);
  // Student's t, since boxes and camera motion are now and then far out.
  return square(kAnywhere / spread) * kAnySize / size_spread * std::pow(1 + misfit / kTails, -(kTails + 3) / 2);
}

}  // namespace

// A head is at the top of its body's box, unless an arm is raised, and near the middle.
double head_fit(const Box& face, const Box& body) {
  if (intersection(face, body).area() < 0.7 * face.area() || face.width < 0.1 * body.width) return 0;
  const double below = (face.top - body.top) / face.height - 0.3;
  const double aside = (face.centre().x - body.centre().x) / body.width;
  const double fit = std::exp(-(square(below / 0.5) + square(aside / 0.25)) / 2);
  return fit > 0.05 ? fit : 0;
}

double continuity(const Clip& clip, const Tracklet& earlier, const Tracklet& later) {
  const double gap_s = clip.seconds(earlier.last(), later.first());
  if (gap_s > kLongestGapS) return 0;
  const double odds = std::sqrt(odds_of_arrival(clip, earlier, kForwards, later.hits.front()) *
                                odds_of_arrival(clip, later, kBackwards, earlier.hits.back()));
  const double surprise = std::min(kSurprise + kSurprisePerS * square(gap_s), 1.0);
  return std::log(std::lerp(odds, 1, surprise));
}

std::map<std::pair<int, int>, double> face_on_body(const Clip& clip, std::span<const Tracklet> tracklets) {
  struct Member {
    int tracklet, index;
  };
  std::vector<std::array<std::vector<Member>, 2>> frames(clip.size());
  for (int i = 0; i < std::ssize(tracklets); ++i)
    for (const Hit hit : tracklets[i].hits) frames[hit.frame][tracklets[i].part].push_back({i, hit.index});

  std::map<std::pair<int, int>, double> votes;
  for (int frame = 0; frame < clip.size(); ++frame) {
    const auto& [faces, bodies] = frames[frame];
    const Observation& seen = clip.observations[frame];
    ScoreMatrix fits(faces.size(), bodies.size());
    for (int row = 0; row < fits.rows(); ++row) {
      for (int column = 0; column < fits.columns(); ++column) {
        const Box &face = seen.faces[faces[row].index].box, &body = seen.bodies[bodies[column].index].box;
        fits(row, column) = head_fit(face, body);
        if (intersection(face, body).area() < face.area() / 2)
          votes[{faces[row].tracklet, bodies[column].tracklet}] -= 1;
      }
    }
    for (const auto [row, column] : assign(fits))
      votes[{faces[row].tracklet, bodies[column].tracklet}] += fits(row, column);
  }
  return votes;
}

}  // namespace egotrack::crowd
