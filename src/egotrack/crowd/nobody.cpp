#include "egotrack/crowd/nobody.h"

#include <algorithm>
#include <cmath>

#include "egotrack/crowd/evidence.h"

namespace egotrack::crowd {
namespace {

constexpr double kDoubtfulFace = 0.7;
constexpr double kDoubtfulBody = 0.45;
constexpr double kNeededSupport = 0.7;  // The sum of what the scores have above those two.
// What the best tenth of a person's hits score. From afar a tripod does that too, but does no better however long it
// stays, so there the need rises with each e-fold of the number of hits.
constexpr double kGoodScore = 0.62;
constexpr double kFarRise = 0.03;
constexpr double kFarSureScore = 0.75;
constexpr double kFarHeight = 0.15;  // Of the picture's.

double short_side(const Box& picture) { return std::min(picture.width, picture.height); }

bool fills_the_view(const Detection& face, const Box& picture) { return face.box.height > 0.6 * short_side(picture); }

// The face detector takes a softly lit disc for a face, but the embedder finds nothing in it.
bool is_disc(const Clip& clip, const Tracklet& face_tracklet) {
  constexpr double kSureScore = 0.86, kTellingQuality = 0.25;
  return std::ranges::all_of(face_tracklet.hits, [&](Hit hit) {
    const Detection& face = clip.at(kFace, hit);
    return fills_the_view(face, picture_of(clip.observations[hit.frame])) && face.score < kSureScore &&
           face.quality < kTellingQuality;
  });
}

// A box about the wearer's arms often takes in a companion's head too, but is far too wide for it.
bool has_own_face(const Observation& observation, const Box& body) {
  return std::ranges::any_of(observation.faces, [&](const Detection& face) {
    return face.score >= kDoubtfulFace && !fills_the_view(face, picture_of(observation)) &&
           face.box.width > 0.2 * body.width && head_fit(face.box, body) > 0;
  });
}

}  // namespace

bool may_be_wearers(const Box& body, const Box& picture) {
  if (std::min(body.width, body.height) > 0.75 * short_side(picture)) return true;
  // Hands are close, so they are large, and they come from below. The margins allow for a disc's round edge.
  const double shape = body.width / body.height;
  const bool from_below = body.bottom() > 0.85 * picture.height;
  const bool from_aside = body.left < 0.02 * picture.width || body.right() > 0.98 * picture.width;
  const bool low = body.top > 0.4 * picture.height, wide = shape > 0.85;
  return body.width > 0.15 * short_side(picture) &&
         ((from_below && (wide || (low && shape > 0.5))) || (from_aside && low && wide));
}

bool is_wearers(const Clip& clip, const Tracklet& tracklet) {
  if (tracklet.part == kFace) return is_disc(clip, tracklet);
  int suspect = 0, face_looks = 0, with_face = 0;
  for (const Hit hit : tracklet.hits) {
    const Observation& observation = clip.observations[hit.frame];
    const Box& body = clip.at(kBody, hit).box;
    suspect += may_be_wearers(body, picture_of(observation));
    face_looks += observation.faces_sought;
    with_face += has_own_face(observation, body);
  }
  return 2 * suspect >= std::ssize(tracklet.hits) && 5 * with_face <= face_looks;
}

bool is_clutter(const Clip& clip, const Identity& identity) {
  double support = 0, far_hits = 0;
  std::vector<double> scores;
  for (const BodyPart part : {kFace, kBody}) {
    for (const Hit hit : identity[part]) {
      const Detection& detection = clip.at(part, hit);
      support += std::max(detection.score - (part == kFace ? kDoubtfulFace : kDoubtfulBody), 0.0);
      far_hits += part == kBody && detection.box.height < kFarHeight * clip.observations[hit.frame].height;
      scores.push_back(detection.score);
    }
  }
  const auto good = scores.begin() + std::ssize(scores) / 10;
  std::ranges::nth_element(scores, good, std::greater{});
  const bool far = 2 * far_hits > scores.size();
  const double needed = far ? std::min(kGoodScore + kFarRise * std::log(far_hits), kFarSureScore) : kGoodScore;
  return support < kNeededSupport || *good < needed;
}

}  // namespace egotrack::crowd
