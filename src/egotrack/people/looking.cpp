#include "egotrack/people/looking.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "egotrack/core/turns.h"

namespace egotrack {
namespace {

struct InView {
  const Person* person = nullptr;
  const Sighting* sighting = nullptr;
};

std::vector<std::vector<InView>> in_view_by_frame(int recording, const Analysis& analysis,
                                                  std::span<const Person> persons) {
  std::vector<std::vector<InView>> in_view(analysis.observations.size());
  for (const Person& person : persons) {
    for (const TrackRef ref : person.tracks) {
      if (ref.recording != recording) continue;
      for (const Sighting& sighting : analysis.tracks[ref.track].sightings)
        in_view[sighting.frame].push_back({&person, &sighting});
    }
  }
  return in_view;
}

Point in_upright_pixels(const GazePoint& gaze, int turn, const Observation& picture) {
  const Box share = turned_box({gaze.x, gaze.y, 0, 0}, 1, 1, turn);
  return {share.left * picture.width, share.top * picture.height};
}

bool lies_within(Point point, const Box& box, double margin) {
  return !box.empty() && box.left - margin <= point.x && point.x <= box.right() + margin &&
         box.top - margin <= point.y && point.y <= box.bottom() + margin;
}

struct LookedAt {
  int person = 0;
  bool face = false;
};

// People come before things, and faces before bodies, which often overlap them. Then the nearest centre wins.
std::optional<LookedAt> looked_at(Point point, std::span<const InView> in_view, double margin) {
  std::optional<std::tuple<bool, bool, double, int>> best;
  for (const auto& [person, sighting] : in_view) {
    const bool face = lies_within(point, sighting->face, margin);
    if (!face && !lies_within(point, sighting->body, margin)) continue;
    const Point centre = (face ? sighting->face : sighting->body).centre();
    const std::tuple rank(person->thing, !face, std::hypot(point.x - centre.x, point.y - centre.y), person->number);
    if (!best || rank < *best) best = rank;
  }
  if (!best) return {};
  return LookedAt{std::get<int>(*best), !std::get<1>(*best)};
}

}  // namespace

Looking::Looking(std::span<const Analysis> analyses, std::span<const Person> persons, const GazeOf& gaze_of) {
  if (!gaze_of) return;
  for (int recording = 0; recording < std::ssize(analyses); ++recording) {
    if (const Gaze gaze = gaze_of(recording); !gaze.empty()) add(recording, analyses[recording], persons, gaze);
  }
}

void Looking::add(int recording, const Analysis& analysis, std::span<const Person> persons, const Gaze& gaze) {
  const auto in_view = in_view_by_frame(recording, analysis, persons);
  std::vector<double>& before_s = valid_before_s_[recording] = {0};
  for (int frame = 0; frame < std::ssize(gaze); ++frame) {
    before_s.push_back(before_s.back());
    const Observation& picture = analysis.observations[frame];
    if (picture.condition != Condition::usable) continue;  // Nobody can tell what was looked at.
    const double margin = kGazeMargin * std::max(picture.width, picture.height);
    for (const GazePoint& point : gaze[frame]) {
      before_s.back() += point.length_s;
      const auto target =
          looked_at(in_upright_pixels(point, analysis.recording.frames[frame].turn, picture), in_view[frame], margin);
      if (!target) continue;
      std::vector<Hit>& hits = hits_[{target->person, recording}];
      if (hits.empty() || hits.back().frame != frame) hits.push_back({frame});
      hits.back().at_person_s += point.length_s;
      if (target->face) hits.back().at_face_s += point.length_s;
    }
  }
}

std::optional<double> Looking::valid_s(int recording, FrameRange frames) const {
  const auto before_s = valid_before_s_.find(recording);
  if (before_s == valid_before_s_.end()) return {};
  const double length_s = before_s->second[frames.end] - before_s->second[frames.begin];
  return length_s > 0 ? std::optional(length_s) : std::nullopt;
}

std::optional<Looks> Looking::at(int person, int recording, FrameRange frames) const {
  const std::optional<double> valid = valid_s(recording, frames);
  if (!valid) return {};
  Looks looks{*valid};
  const auto found = hits_.find({person, recording});
  if (found == hits_.end()) return looks;
  const std::vector<Hit>& hits = found->second;
  for (auto hit = std::ranges::lower_bound(hits, frames.begin, {}, &Hit::frame);
       hit != hits.end() && hit->frame < frames.end; ++hit) {
    looks.at_person_s += hit->at_person_s;
    looks.at_face_s += hit->at_face_s;
  }
  return looks;
}

std::optional<Looks> Looking::at(const Presence& presence) const {
  std::optional<Looks> sum;
  for (const Encounter& encounter : presence.encounters)
    sum += at(presence.person, encounter.recording, encounter.frames);
  return sum;
}

}  // namespace egotrack
