#include "egotrack/bags/ebot.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "egotrack/bags/confidence.h"

namespace egotrack {
namespace {

// A tracklet for each seed of the event, holding the seed alone. There are none if the event is not trackable.
std::vector<Tracklet> sow(std::span<const Observation> observations, Event event, const EbotOptions& options) {
  std::vector<Tracklet> tracklets;
  int photos_with_seeds = 0;
  for (int frame = event.begin; frame < event.end; ++frame) {
    const FrameRange reach{std::max(frame - options.reach, event.begin),
                           std::min(frame + options.reach + 1, event.end)};
    const auto& faces = observations[frame].faces;
    for (int detection = 0; detection < faces.size(); ++detection) {
      if (faces[detection].score < options.seed_score) continue;
      tracklets.push_back({{frame, detection}, reach, std::vector<Match>(reach.size())});
      tracklets.back().at(frame) = {faces[detection].box, 1, detection};
    }
    photos_with_seeds += !tracklets.empty() && tracklets.back().seed.frame == frame;
  }
  if (photos_with_seeds <= options.trackable_share * event.size()) tracklets.clear();
  return tracklets;
}

void bag_and_vote(EventTrace& trace, std::span<const Observation> observations, const EbotOptions& options) {
  for (const Tracklet& tracklet : trace.tracklets) {
    trace.tracklet_confidences.push_back(tracklet_confidence(tracklet, options));
  }
  const auto is_sure = [&](int member) {
    const auto seed = trace.tracklets[member].seed;
    return observations[seed.frame].faces[seed.detection].score > options.sure_score;
  };
  for (Bag& bag : group_into_bags(trace.tracklets, options)) {
    const bool dense = bag.size() >= options.bag_seeds && density(bag, trace.tracklets) >= options.bag_density;
    const bool reliable = dense || std::ranges::any_of(bag, is_sure);
    (reliable ? trace.bags : trace.dropped_bags).push_back(std::move(bag));
  }
  trace.prototypes = extract_prototypes(trace.bags, trace.tracklets, options);
}

Track without_occlusions(const Prototype& prototype, int event) {
  Track track{.event = event, .confidence = static_cast<float>(prototype.confidence)};
  for (int frame = prototype.frames.begin; frame < prototype.frames.end; ++frame) {
    const Vote& vote = prototype.votes[frame - prototype.frames.begin];
    if (!vote.occluded) track.sightings.push_back({frame, vote.match.box, vote.match.score, vote.match.detection});
  }
  return track;
}

}  // namespace

EbotResult track_with_ebot(std::span<const Observation> observations, std::span<const Event> events,
                           const Matcher& matcher, const EbotOptions& options, const Progress& progress) {
  std::vector<Tracklet> tracklets;
  for (const Event event : events) std::ranges::move(sow(observations, event, options), std::back_inserter(tracklets));
  matcher.match(tracklets, progress);

  EbotResult result;
  int event = 0;
  for (Tracklet& tracklet : tracklets) {
    while (!events[event].contains(tracklet.seed.frame)) ++event;
    if (result.trace.empty() || result.trace.back().event != event) result.trace.push_back({.event = event});
    result.trace.back().tracklets.push_back(std::move(tracklet));
  }
  tbb::parallel_for_each(result.trace, [&](EventTrace& trace) { bag_and_vote(trace, observations, options); });

  for (const EventTrace& trace : result.trace) {
    for (const Prototype& prototype : trace.prototypes)
      result.tracks.push_back(without_occlusions(prototype, trace.event));
  }
  return result;
}

}  // namespace egotrack
