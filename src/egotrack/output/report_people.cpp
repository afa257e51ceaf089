#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "egotrack/output/report_parts.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

// What someone is called until they have a name.
const char* title_of(Kind kind) {
  switch (kind) {
    case Kind::companion:
      return "Person";
    case Kind::passer_by:
      return "Passer-by";
    case Kind::mirror:
      return "Reflection";
    case Kind::screen:
      return "On screen";
    case Kind::thing:
      break;
  }
  return "Thing";
}

int percent_of(const Tally& part, const Tally& whole) {
  return std::lround(whole.timed_s > 0 ? 100 * part.timed_s / whole.timed_s
                                       : 100.0 * part.photos / std::max(whole.photos, 1));
}

// As labels and values. There are none without valid gaze.
Json gaze_figures(const std::optional<Looks>& looks) {
  Json figures = Json::array();
  if (!looks) return figures;
  for (const auto& [label, length_s] : {std::pair{"Looked at", looks->at_person_s},
                                        {"At their face", looks->at_face_s},
                                        {"Valid gaze", looks->valid_s}}) {
    figures.push_back(Json::array({label, spoken_duration(length_s)}));
  }
  return figures;
}

Json encounter_entry(const Findings& findings, const Album& album, const Profile& profile, const Encounter& encounter) {
  const char* unit = unit_of(findings.analysis(encounter.recording).recording);
  Json entry;
  entry["recording"] = encounter.recording;
  entry["begin"] = encounter.frames.begin;
  entry["end"] = encounter.frames.end;
  entry["day"] = day_label(findings, encounter.recording, encounter.frames.begin);
  entry["when"] = stretch_label(findings, encounter.recording, encounter.frames);
  entry["length"] = amount_of(encounter.whole, unit);
  entry["in_view"] = amount_of(encounter.in_view, unit);
  entry["gaze"] = gaze_figures(findings.looking().at(profile.presence.person, encounter.recording, encounter.frames));
  entry["doubt"] = doubt_of(findings, profile, encounter);
  entry["photos"] = album.photos(encounter);
  Json& tracks = entry["tracks"] = Json::array();
  for (const TrackRef ref : tracks_in(findings, profile, encounter)) tracks.push_back(ref.track);
  return entry;
}

Json person_entry(const Findings& findings, const Album& album, const Profile& profile, const Tally& longest) {
  const Kind kind = profile.presence.kind;
  const int number = profile.presence.person;
  std::string how_often = counted(profile.presence.encounters.size(), "encounter");
  if (!profile.seen_undated && profile.dates.size() > 1) how_often += " on " + counted(profile.dates.size(), "day");

  Json entry = {{"number", number},
                {"kind", name_of(kind)},
                {"name", profile.name},
                {"role", profile.role},
                {"label", profile.name.empty() ? std::format("{} {}", title_of(kind), number) : profile.name},
                {"length", profile.whole.seconds() ? length_of(profile.whole) : "time unknown"},
                {"in_view", amount_of(profile.in_view, unit_of(findings))},
                {"how_often", how_often},
                {"bar", {percent_of(profile.whole, longest), percent_of(profile.in_view, longest)}}};
  entry["gaze"] = gaze_figures(findings.looking().at(profile.presence));
  Json& portraits = entry["portraits"] = Json::array();
  for (const FaceRef& face : album.portraits(profile)) portraits.push_back(path_of(face));
  Json& encounters = entry["encounters"] = Json::array();
  for (const Encounter& encounter : profile.presence.encounters) {
    encounters.push_back(encounter_entry(findings, album, profile, encounter));
  }
  const auto is_sure = [](const Json& encounter) { return encounter["doubt"].get<std::string>().empty(); };
  const Json doubt = std::ranges::any_of(encounters, is_sure) ? Json("") : encounters.front()["doubt"];
  entry["doubt"] = doubt;
  return entry;
}

}  // namespace

Json people(const Findings& findings, const Album& album) {
  std::vector<const Profile*> profiles;
  for (const Profile& profile : findings.profiles()) profiles.push_back(&profile);
  std::ranges::stable_sort(profiles, std::greater{}, [](const Profile* profile) {
    const Kind kind = profile->presence.kind;
    return std::tuple(kind == Kind::companion, is_company(kind), profile->whole.timed_s, profile->in_view.photos);
  });
  Json entries = Json::array();
  for (const Profile* profile : profiles)
    entries.push_back(person_entry(findings, album, *profile, profiles[0]->whole));
  return entries;
}

Json pairs(const Findings& findings) {
  std::set<int> seen;
  for (const Profile& profile : findings.profiles()) seen.insert(profile.presence.person);
  std::vector<Suggestion> suggestions(findings.results().suggestions.begin(), findings.results().suggestions.end());
  std::ranges::stable_sort(suggestions, std::greater{}, &Suggestion::similarity);

  Json entries = Json::array();
  for (const auto& [person, other, similarity] : suggestions) {
    if (!seen.contains(person) || !seen.contains(other)) continue;
    entries.push_back({{"people", {person, other}}, {"similarity", std::format("{:.2f}", similarity)}});
  }
  return entries;
}

}  // namespace egotrack::report
