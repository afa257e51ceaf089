#include "egotrack/people/things.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "egotrack/bags/attire.h"
#include "egotrack/bags/mean_face.h"
#include "egotrack/people/targets.h"

namespace egotrack {
namespace {

// However hard the light, a person seen this often scores well now and then.
bool is_clutter(const Person& person, std::span<const Analysis> analyses) {
  constexpr int kLeastDetections = 10;
  constexpr double kPoorMeanScore = 0.62, kGoodScore = 0.85;
  int detections = 0;
  double sum = 0;
  for (const auto [recording, track] : person.tracks) {
    const Analysis& analysis = analyses[recording];
    if (analysis.recording.medium == Medium::video) return false;  // Its tracker has dropped the clutter.
    for (const Detection* face : detections_of(analysis.tracks[track].sightings, analysis.observations)) {
      if (face->score >= kGoodScore) return false;
      sum += face->score;
      ++detections;
    }
  }
  return detections >= kLeastDetections && sum / detections < kPoorMeanScore;
}

struct View {
  const Detection* face;
  double time_s;
};

// Blur and shadow change a poster's embedding as much as a smile does a person's, so only a track's clearer half is
// compared. The very clearest would not do: they may all come from one still minute.
std::vector<View> clear_views(const Analysis& analysis, const Track& track) {
  constexpr std::size_t kFewestKept = 5, kMostKept = 16;
  std::vector<View> views;
  for (const Sighting& sighting : track.sightings) {
    if (!sighting.detection) continue;
    const Detection& face = analysis.observations[sighting.frame].faces[*sighting.detection];
    if (!face.embedding.empty()) views.push_back({&face, analysis.recording.frames[sighting.frame].time_s});
  }
  std::ranges::stable_sort(views, std::greater{}, [](View view) { return view.face->quality * view.face->score; });
  const std::size_t clearer = std::min(views.size(), std::max(views.size() / 2, kFewestKept));
  std::vector<View> kept(std::min(clearer, kMostKept));
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = views[i * clearer / kept.size()];
  return kept;
}

// How alike two views are in the face, and in its place against the background: the lower and the higher of the two.
std::pair<double, double> agreement(View a, View b) {
  return std::minmax({dot(a.face->embedding, b.face->embedding), backdrop_correlation(a.face->attire, b.face->attire)});
}

bool is_unchanged(View a, View b, ModelSet::Kind models) {
  // A camera that moves blurs a picture. One that rests does not, and then a calm listener comes near a poster.
  constexpr double kWithMovedCamera = 0.75, kWithRestingCamera = 0.85;
  // The bundled models hardly notice an expression, so a calm listener passes both of those.
  constexpr double kBundledHigher = 0.93;
  const auto [lower, higher] = agreement(a, b);
  const Point from = a.face->box.centre(), to = b.face->box.centre();
  const bool moved = std::hypot(to.x - from.x, to.y - from.y) > face_height(a.face->box) / 2;
  return lower >= (moved ? kWithMovedCamera : kWithRestingCamera) &&
         (models != ModelSet::Kind::bundled || higher >= kBundledHigher);
}

// Anyone holds still for some seconds, so only views that are far apart count.
bool is_frozen(std::span<const View> views, ModelSet::Kind models) {
  constexpr double kLeastApartS = 55;  // Two photos at the usual pace, which wavers.
  constexpr int kLeastPairs = 6;
  int pairs = 0, unchanged = 0;
  for (std::size_t i = 0; i < views.size(); ++i) {
    for (const View earlier : views.first(i)) {
      if (std::abs(views[i].time_s - earlier.time_s) < kLeastApartS) continue;
      ++pairs;
      unchanged += is_unchanged(views[i], earlier, models);
    }
  }
  return pairs >= kLeastPairs && 2 * unchanged >= pairs;
}

// Someone may be linked with their own framed photo. A track that shows them anywhere else keeps them a person.
bool is_poster(const Person& person, std::span<const Analysis> analyses, ModelSet::Kind models) {
  constexpr std::size_t kGlimpse = 2;  // So few views may all be poor ones of the poster.
  constexpr double kSamePoster = 0.7;
  std::vector<std::vector<View>> tracks;
  tracks.reserve(person.tracks.size());
  for (const auto [recording, track] : person.tracks) {
    tracks.push_back(clear_views(analyses[recording], analyses[recording].tracks[track]));
  }
  const auto poster = std::ranges::find_if(tracks, [&](const auto& views) { return is_frozen(views, models); });
  const auto shows_poster = [&](View view) {
    return std::ranges::any_of(*poster, [&](View known) { return agreement(view, known).first >= kSamePoster; });
  };
  return poster != tracks.end() && std::ranges::all_of(tracks, [&](const std::vector<View>& views) {
           return views.size() <= kGlimpse || std::ranges::any_of(views, shows_poster);
         });
}

}  // namespace

bool is_thing(const Person& person, std::span<const Analysis> analyses, ModelSet::Kind models) {
  if (was_followed(person, analyses)) return false;
  return is_clutter(person, analyses) || is_poster(person, analyses, models);
}

}  // namespace egotrack
