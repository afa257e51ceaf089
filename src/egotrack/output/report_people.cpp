#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "egotrack/output/facing.h"
#include "egotrack/output/report_parts.h"
#include "egotrack/output/shown_photos.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

constexpr int kFirstScreenCompanions = 12;
constexpr int kListedCompanions = 500;
constexpr int kListedPassersBy = 300;
constexpr int kListedThings = 100;
constexpr int kListedSuggestions = 40;
constexpr int kListedEncounters = 3;  // On a companion's card.
constexpr int kComparedFaces = 3;     // Of each person in a suggested pair.

// How well a sighting shows who it is: clear, turned to the camera, not enlarged and not cut by the photo's edge.
double likeness(const Analysis& analysis, const Sighting& sighting) {
  if (!sighting.detection) return 0;
  const Observation& observation = analysis.observations[sighting.frame];
  const Detection& detection = observation.faces[*sighting.detection];
  const Box shown = sighting.face.grown(kShownFaceMargin);
  const double inside = intersection(shown, Box::whole(observation.width, observation.height)).area();
  if (!(inside > 0)) return 0;
  return (detection.score + detection.quality) * std::pow(inside / shown.area(), 3) *
         std::min<double>(sighting.face.side(), kShownFaceSide) /
         (1 + std::abs(turn_of(analysis, sighting).value_or(0)));
}

// The person's best faces, the best first.
std::vector<std::string> portraits(const Findings& findings, const Profile& profile, int count) {
  struct Candidate {
    double likeness;
    TrackRef track;
    int sighting;
  };
  std::vector<Candidate> candidates;
  for (const TrackRef track : profile.tracks) {
    for (int index = 0; const Sighting& sighting : findings.track(track).sightings) {
      candidates.push_back({likeness(findings.analysis(track.recording), sighting), track, index++});
    }
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::likeness);
  std::vector<std::string> faces;
  for (const Candidate& candidate : candidates) {
    if (faces.size() == count) break;
    faces.push_back(face_address(findings, candidate.track, candidate.sighting));
  }
  return faces;
}

Json link_to(const Findings& findings, const Encounter& encounter) {
  const int recording = encounter.recording;
  return {{"anchor", event_anchor(findings, recording, encounter.frames.begin)},
          {"day", findings.recordings() > 1 ? day_label(findings, recording, encounter.frames.begin) : ""},
          {"when", stretch_label(findings, recording, encounter.frames)}};
}

Json badge(const Findings& findings, const Profile& profile, int faces) {
  return {{"number", profile.presence.person},
          {"hue", hue_of(profile)},
          {"faces", portraits(findings, profile, faces)},
          {"photos", counted(profile.in_view.photos, "photo")},
          {"first", link_to(findings, profile.presence.encounters.front())}};
}

Json companion_card(const Findings& findings, const Profile& profile, double longest_s) {
  const auto& encounters = profile.presence.encounters;
  const int listed = std::min<int>(encounters.size(), kListedEncounters);
  const auto percent = [&](const Tally& tally) {
    return std::format("{:.1f}", longest_s > 0 ? 100 * tally.timed_s / longest_s : 0);
  };
  std::string how_often = counted(encounters.size(), "encounter");
  if (!profile.seen_undated && findings.recordings() > 1) how_often += " on " + counted(profile.dates.size(), "day");

  Json card = badge(findings, profile, 1);
  card.update({{"duration", profile.whole.seconds() ? spoken_duration(profile.whole) : "time unknown"},
               {"in_view", profile.in_view.seconds() ? spoken_duration(profile.in_view) : ""},
               {"duration_width", percent(profile.whole)},
               {"in_view_width", percent(profile.in_view)},
               {"how_often", how_often},
               {"encounters", Json::array()},
               {"more_encounters", encounters.size() - listed}});
  for (int index = 0; index < listed; ++index) card["encounters"].push_back(link_to(findings, encounters[index]));
  return card;
}

std::vector<const Profile*> of_kind(const Findings& findings, Kind kind) {
  std::vector<const Profile*> profiles;
  for (const Profile& profile : findings.profiles()) {
    if (profile.presence.kind == kind) profiles.push_back(&profile);
  }
  return profiles;
}

Json gallery(const Findings& findings, Kind kind, int most) {
  const std::vector<const Profile*> profiles = of_kind(findings, kind);
  Json listed = Json::array();
  for (int index = 0; index < std::min<int>(profiles.size(), most); ++index) {
    listed.push_back(badge(findings, *profiles[index], 1));
  }
  return {{"count", profiles.size()}, {"listed", listed}, {"more", profiles.size() - listed.size()}};
}

Json suggested_pairs(const Findings& findings) {
  std::map<int, const Profile*> by_number;
  for (const Profile& profile : findings.profiles()) by_number[profile.presence.person] = &profile;
  std::vector<Suggestion> suggestions(findings.results().suggestions.begin(), findings.results().suggestions.end());
  std::ranges::stable_sort(suggestions, std::greater{}, &Suggestion::similarity);

  Json pairs = Json::array();
  for (const auto& [person, other, similarity] : suggestions) {
    if (pairs.size() == kListedSuggestions) break;
    if (!by_number.contains(person) || !by_number.contains(other)) continue;
    pairs.push_back({{"similarity", std::format("{:.2f}", similarity)},
                     {"sides", Json::array({badge(findings, *by_number[person], kComparedFaces),
                                            badge(findings, *by_number[other], kComparedFaces)})}});
  }
  return pairs;
}

}  // namespace

Json people(const Findings& findings) {
  std::vector<const Profile*> companions = of_kind(findings, Kind::companion);
  std::ranges::stable_sort(companions, std::greater{}, [](const Profile* profile) {
    return std::pair(profile->whole.timed_s, profile->in_view.photos);
  });

  Json first = Json::array(), others = Json::array();
  for (int rank = 0; rank < std::min<int>(companions.size(), kListedCompanions); ++rank) {
    (rank < kFirstScreenCompanions ? first : others)
        .push_back(companion_card(findings, *companions[rank], companions.front()->whole.timed_s));
  }
  const Json pairs = suggested_pairs(findings);
  return {{"companions", companions.size()},
          {"first_companions", first},
          {"other_companions", others},
          {"more_companions", companions.size() - first.size() - others.size()},
          {"passers_by", gallery(findings, Kind::passer_by, kListedPassersBy)},
          {"things", gallery(findings, Kind::thing, kListedThings)},
          {"pairs", pairs},
          {"more_pairs", findings.results().suggestions.size() - pairs.size()}};
}

}  // namespace egotrack::report
