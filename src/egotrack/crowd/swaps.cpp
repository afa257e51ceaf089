#include "egotrack/crowd/swaps.h"

#include <algorithm>

#include "egotrack/crowd/crop_chooser.h"

namespace egotrack::crowd {
namespace {

constexpr int kCompared = 2;  // Crops on each side of a cut.
constexpr double kUnchangedLogOdds = 3;

// Of the hits after `first` up to `last`, the one that was most hidden or followed least well from the one before.
int weakest_link(const Clip& clip, const Tracklet& tracklet, int first, int last) {
  std::vector<double> strengths;
  for (int i = first + 1; i <= last; ++i) {
    const Hit before = tracklet.hits[i - 1], hit = tracklet.hits[i];
    const Box carried = clip.motion(before.frame, hit.frame).of(clip.at(tracklet.part, before).box);
    strengths.push_back(iou(carried, clip.at(tracklet.part, hit).box) *
                        crop_worth(clip.observations[hit.frame], tracklet.part, hit.index));
  }
  return first + 1 + (std::ranges::min_element(strengths) - strengths.begin());
}

}  // namespace

std::vector<Tracklet> cut_at_swaps(const Clip& clip, const Tracklet& tracklet, const AppearanceScale& scale) {
  std::vector<Hit> crops;
  std::vector<int> places;  // Of the crops among the hits.
  for (int i = 0; i < std::ssize(tracklet.hits); ++i) {
    if (clip.at(tracklet.part, tracklet.hits[i]).embedding.empty()) continue;
    crops.push_back(tracklet.hits[i]);
    places.push_back(i);
  }
  std::vector<Tracklet> pieces;
  auto start = tracklet.hits.begin();
  for (int i = 1; i < std::ssize(crops); ++i) {
    const auto before = std::span(crops).first(i), after = std::span(crops).subspan(i);
    const Appearance earlier(clip, tracklet.part, before.last(std::min<std::size_t>(before.size(), kCompared)));
    const Appearance later(clip, tracklet.part, after.first(std::min<std::size_t>(after.size(), kCompared)));
    if (scale.log_odds(earlier, later) >= kUnchangedLogOdds) continue;
    const auto cut = tracklet.hits.begin() + weakest_link(clip, tracklet, places[i - 1], places[i]);
    pieces.push_back({tracklet.part, {start, cut}});
    start = cut;
  }
  pieces.push_back({tracklet.part, {start, tracklet.hits.end()}});
  return pieces;
}

}  // namespace egotrack::crowd
