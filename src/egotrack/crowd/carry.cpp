#include "egotrack/crowd/carry.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "egotrack/crowd/nobody.h"

namespace egotrack {
namespace crowd {
namespace {

// How far from the last sighting each look goes, in photos, before the search gives up.
constexpr std::array kLeaps{1, 2, 3, 5, 7};
constexpr double kLongestLeapS = 600;
// In photos without the face. Faces time an encounter well if it has no long absence within or beside it, and a run
// under the shortest changes nothing.
constexpr int kShortestAbsence = 3, kLongAbsence = 8;
constexpr int kLearningPhotos = 4;
constexpr float kLeastLearntScore = 0.5F, kLeastFoundScore = 0.6F;
// In an event that never shows their face, other people are likelier than they are.
constexpr double kLikenessElsewhere = 0.5;

// One encounter. Clothes may change before the next.
struct Stay {
  Companion* companion;
  FrameRange frames;
  std::vector<Sighting> faces;
  std::optional<Outfit> outfit;  // Learnt only when there is a body to compare.
};

// A walk away from a sighting, up to the frame `end`.
struct Search {
  int stay, from, direction, end;
  int misses = 0;

  int frame() const { return from + direction * kLeaps[misses]; }
};

using Bodies = std::map<int, std::vector<Detection>>;  // By frame.

// Reads those of the frames that `known` lacks.
void read_missing(std::set<int> frames, Bodies& known, const std::function<std::vector<Detection>(int)>& read) {
  std::erase_if(frames, [&](int frame) { return !known.try_emplace(frame).second; });
  const std::vector<int> missing(frames.begin(), frames.end());
  tbb::parallel_for<int>(0, missing.size(), [&](int index) { known.at(missing[index]) = read(missing[index]); });
}

class Carrier {
 public:
  Carrier(Analysis& analysis, std::span<Companion> companions, const BodyFinder& finder, bool across_events)
      : analysis_(analysis), finder_(finder), across_events_(across_events) {
    for (const Track& track : analysis.tracks) {
      for (const Sighting& sighting : track.sightings) faces_.emplace(sighting.frame, sighting.box());
      if (track.identity) identities_ = std::max(identities_, *track.identity + 1);
    }
    for (Companion& companion : companions) {
      for (const FrameRange frames : companion.encounters) add_stay(companion, frames);
    }
  }

  // All searches take a step together, so that their photos are read in parallel and judged in a fixed order.
  void run() {
    const auto is_over = [&](const Search& search) { return !goes_on(search); };
    while (std::erase_if(searches_, is_over), !searches_.empty()) {
      std::set<int> frames;
      for (const Search& search : searches_) frames.insert(search.frame());
      read_missing(frames, faceless_, [&](int frame) { return faceless_bodies(frame); });
      learn_outfits(frames);
      for (Search& search : searches_) step(search);
    }
  }

 private:
  void add_stay(Companion& companion, FrameRange frames) {
    Stay stay{&companion, frames};
    for (const int track : companion.tracks) {
      std::ranges::copy_if(
          analysis_.tracks[track].sightings, std::back_inserter(stay.faces),
          [&](int frame) { return frames.contains(frame); }, &Sighting::frame);
    }
    if (stay.faces.size() < kLearningPhotos) return;
    std::ranges::sort(stay.faces, {}, &Sighting::frame);

    std::vector<int> bounds{-1};
    std::ranges::transform(stay.faces, std::back_inserter(bounds), &Sighting::frame);
    bounds.push_back(analysis_.observations.size());
    const auto has_long_absence = [](int last, int next) { return next - last > kLongAbsence; };
    if (std::ranges::adjacent_find(bounds, has_long_absence) != bounds.end()) {
      for (int index = 1; index + 1 < std::ssize(bounds); ++index) {
        for (const int direction : {-1, 1}) {
          const int from = bounds[index], end = bounds[index + direction];
          if (std::abs(end - from) > kShortestAbsence) searches_.emplace_back(stays_.size(), from, direction, end);
        }
      }
    }
    stays_.push_back(std::move(stay));
  }

  int event_of(int frame) const {
    return std::ranges::upper_bound(analysis_.events, frame, {}, &Event::end) - analysis_.events.begin();
  }

  std::optional<int> track_in(int event, const Companion& companion) const {
    const auto found = std::ranges::find(companion.tracks, event, [&](int at) { return analysis_.tracks[at].event; });
    return found == companion.tracks.end() ? std::nullopt : std::optional(*found);
  }

  bool is_seen(const Companion& companion, int frame) const {
    return std::ranges::any_of(companion.tracks, [&](int track) {
      return std::ranges::binary_search(analysis_.tracks[track].sightings, frame, {}, &Sighting::frame);
    });
  }

  bool goes_on(const Search& search) const {
    if (search.misses == kLeaps.size()) return false;
    const int frame = search.frame();
    const Companion& companion = *stays_[search.stay].companion;
    const std::vector<Frame>& frames = analysis_.recording.frames;
    if ((search.end - frame) * search.direction <= 0 || is_seen(companion, frame)) return false;
    if (std::abs(frames[frame].time_s - frames[search.from].time_s) > kLongestLeapS) return false;
    // Most companions stay behind when the setting changes, so a new one gets a single look.
    return track_in(event_of(frame), companion) || (across_events_ && search.misses == 0);
  }

  std::vector<Detection> faceless_bodies(int frame) const {
    const Observation& observation = analysis_.observations[frame];
    if (observation.condition != Condition::usable) return {};
    const auto [first, last] = faces_.equal_range(frame);
    return finder_(frame, [&](const Detection& body) {
      return body.score >= kLeastFoundScore &&
             !may_be_wearers(body.box, Box::whole(observation.width, observation.height)) &&
             std::none_of(first, last, [&](const auto& face) { return holds(body.box, face.second); });
    });
  }

  bool may_be_in(const Stay& stay, int frame) const {
    return FrameRange{stay.frames.begin - kLeaps.back(), stay.frames.end + kLeaps.back()}.contains(frame) &&
           !is_seen(*stay.companion, frame);
  }

  // A detection from each part of the stay: one whose photo is read anyway, or else the least sure. That one is turned
  // away or cut off, as the bodies without a face will be.
  std::vector<Sighting> choose_examples(const Stay& stay, std::set<int>& to_read) const {
    const auto worth = [&](const Sighting& seen) {
      return std::tuple(seen.detection.has_value(), to_read.contains(seen.frame) || learnt_.contains(seen.frame),
                        -seen.confidence);
    };
    const auto part = [&](int index) { return stay.faces.begin() + index * std::ssize(stay.faces) / kLearningPhotos; };
    std::vector<Sighting> examples;
    for (int index = 0; index < kLearningPhotos; ++index) {
      examples.push_back(*std::ranges::max_element(part(index), part(index + 1), {}, worth));
      to_read.insert(examples.back().frame);
    }
    return examples;
  }

  // Of everyone who may own a body in these frames.
  void learn_outfits(std::set<int> frames) {
    std::erase_if(frames, [&](int frame) { return faceless_.at(frame).empty(); });
    std::set<int> to_read;
    std::vector<std::pair<Stay*, std::vector<Sighting>>> lessons;
    for (Stay& stay : stays_) {
      if (!stay.outfit && std::ranges::any_of(frames, [&](int frame) { return may_be_in(stay, frame); }))
        lessons.emplace_back(&stay, choose_examples(stay, to_read));
    }
    read_missing(to_read, learnt_, [&](int frame) {
      return finder_(frame, [](const Detection& body) { return body.score >= kLeastLearntScore; });
    });
    for (const auto& [stay, examples] : lessons) {
      Outfit& outfit = stay->outfit.emplace();
      for (const Sighting& seen : examples) outfit.learn(seen.face, learnt_.at(seen.frame));
    }
  }

  // 0 unless the body may be theirs, and nobody else's as well.
  double claim(const Stay& stay, int frame, const Detection& body) const {
    const auto likeness = [&](const Stay& of) {
      return of.outfit && may_be_in(of, frame) ? of.outfit->likeness(body).value_or(0) : 0;
    };
    const bool contested = std::ranges::any_of(
        stays_, [&](const Stay& other) { return other.companion != stay.companion && likeness(other) > 0; });
    return contested ? 0 : likeness(stay);
  }

  void step(Search& search) {
    Stay& stay = stays_[search.stay];
    const int frame = search.frame();
    std::vector<Detection>& bodies = faceless_.at(frame);
    const auto best = std::ranges::max_element(bodies, {}, [&](const auto& body) { return claim(stay, frame, body); });
    const double likeness = best == bodies.end() ? 0 : claim(stay, frame, *best);
    if (likeness <= (track_in(event_of(frame), *stay.companion) ? 0 : kLikenessElsewhere)) {
      ++search.misses;
      return;
    }
    const Sighting found{.frame = frame, .confidence = static_cast<float>(likeness), .body = best->box};
    add(found, *stay.companion, search.from);
    std::erase_if(bodies, [&](const auto& body) { return holds(found.body, body.box) || holds(body.box, found.body); });
    stay.frames = {std::min(stay.frames.begin, frame), std::max(stay.frames.end, frame + 1)};
    search.from = frame;
    search.misses = 0;
  }

  void add(const Sighting& found, Companion& companion, int from) {
    std::vector<Track>& tracks = analysis_.tracks;
    const int event = event_of(found.frame);
    if (const std::optional<int> track = track_in(event, companion)) {
      std::vector<Sighting>& sightings = tracks[*track].sightings;
      sightings.insert(std::ranges::upper_bound(sightings, found.frame, {}, &Sighting::frame), found);
      return;
    }
    std::optional<int>& identity = tracks[track_in(event_of(from), companion).value()].identity;
    if (!identity) identity = identities_++;
    companion.tracks.push_back(tracks.size());
    tracks.push_back({event, {found}, found.confidence, identity});
  }

  Analysis& analysis_;
  const BodyFinder& finder_;
  bool across_events_;
  int identities_ = 0;
  std::multimap<int, Box> faces_;  // Everyone's, by frame.
  std::vector<Stay> stays_;
  std::vector<Search> searches_;
  Bodies faceless_;  // Those that are still nobody's.
  Bodies learnt_;
};

}  // namespace
}  // namespace crowd

void carry_by_bodies(Analysis& analysis, std::vector<Companion> companions, const BodyFinder& finder,
                     bool across_events) {
  crowd::Carrier(analysis, companions, finder, across_events).run();
  std::ranges::stable_sort(analysis.tracks, {}, &Track::event);
}

}  // namespace egotrack
