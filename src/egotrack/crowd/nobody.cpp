#include "egotrack/crowd/nobody.h"

#include <algorithm>
#include <cmath>

#include "egotrack/crowd/evidence.h"

namespace egotrack::crowd {
namespace {

constexpr double kDoubtfulFace = 0.7;
constexpr double kDoubtfulBody = 0.45;
constexpr double kNeededSupport = 0.5;  // The sum of what the scores have above those two.
// A tripod or a coat scores moderately, look after look. A person who is seen as often scores well now and then.
constexpr double kNeededPeak = 0.58;
constexpr double kPeakRise = 0.04;  // With each e-fold of the number of hits,
constexpr double kSurePeak = 0.8;   // up to this.

}  // namespace

bool may_be_wearers(const Box& body, const Box& picture) {
  const double short_side = std::min(picture.width, picture.height), shape = body.width / body.height;
  if (std::min(body.width, body.height) > 0.75 * short_side) return true;
  // Hands are close, so they are large, and they come from below. The margins allow for a disc's round edge.
  const bool from_below = body.bottom() > 0.85 * picture.height;
  const bool from_aside = body.left < 0.02 * picture.width || body.right() > 0.98 * picture.width;
  const bool low = body.top > 0.4 * picture.height, wide = shape > 0.85;
  return body.width > 0.15 * short_side &&
         ((from_below && (wide || (low && shape > 0.5))) || (from_aside && low && wide));
}

bool is_wearers(const Clip& clip, const Tracklet& tracklet) {
  if (tracklet.part != kBody) return false;
  int suspect = 0, face_looks = 0, with_face = 0;
  for (const Hit hit : tracklet.hits) {
    const Observation& observation = clip.observations[hit.frame];
    const Box& body = clip.at(kBody, hit).box;
    suspect += may_be_wearers(body, picture_of(observation));
    face_looks += observation.faces_sought;
    with_face += std::ranges::any_of(observation.faces, [&](const Detection& face) {
      return face.score >= kDoubtfulFace && head_fit(face.box, body) > 0;
    });
  }
  return 2 * suspect >= std::ssize(tracklet.hits) && 5 * with_face <= face_looks;
}

bool is_clutter(const Clip& clip, const Identity& identity) {
  double support = 0, peak = 0;
  for (const BodyPart part : {kFace, kBody}) {
    for (const Hit hit : identity[part]) {
      const double score = clip.at(part, hit).score;
      support += std::max(score - (part == kFace ? kDoubtfulFace : kDoubtfulBody), 0.0);
      peak = std::max(peak, score);
    }
  }
  const double hits = identity[kFace].size() + identity[kBody].size();
  return support < kNeededSupport || peak < std::min(kNeededPeak + kPeakRise * std::log(hits), kSurePeak);
}

}  // namespace egotrack::crowd
