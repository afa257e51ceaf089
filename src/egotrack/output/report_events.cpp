#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "egotrack/output/report_parts.h"
#include "egotrack/output/shown_photos.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

bool is_filled_in(const Sighting& sighting) { return !sighting.detection && !sighting.body_detection; }

// A video's detectors skip frames on purpose, so a box that was filled in there is nothing to doubt.
bool was_missed(const Analysis& analysis, const Sighting& sighting) {
  return analysis.recording.medium != Medium::video && is_filled_in(sighting);
}

// Such as "09:05:30 · IMG_0042.jpg", or "00:00:05.200 · frame 157".
std::string frame_label(const Findings& findings, int recording, int frame) {
  const Recording& footage = findings.analysis(recording).recording;
  const bool has_file = footage.medium == Medium::photos && !footage.frames[frame].file.empty();
  std::string name = has_file ? footage.frames[frame].file : std::format("{} {}", unit_of(footage), frame + 1);
  const auto start_s = findings.timeline(recording).start_s(frame);
  if (!start_s) return name;
  const Precision precision = footage.medium == Medium::video ? Precision::millisecond : Precision::second;
  return std::format("{} · {}", time_of_day(*start_s, precision), name);
}

Json track_entry(const Findings& findings, const Appearance& appearance) {
  const Analysis& analysis = findings.analysis(appearance.track.recording);
  const Track& track = findings.track(appearance.track);
  std::string size = counted(track.sightings.size(), unit_of(analysis.recording));
  const auto missed = std::ranges::count_if(track.sightings, [&](auto& one) { return was_missed(analysis, one); });
  if (missed > 0) size += std::format(", {} filled in", missed);
  const FrameRange frames{track.sightings.front().frame, track.sightings.back().frame + 1};

  Json entry;
  entry["person"] = appearance.profile->presence.person;
  entry["when"] = stretch_label(findings, appearance.track.recording, frames);
  entry["size"] = size;
  entry["sightings"] = track.sightings.size();
  entry["confidence"] = track.sightings.size() > 1 ? std::format("{:.2f}", track.confidence) : "";
  entry["doubt"] = doubt_of(findings, appearance.track);
  return entry;
}

// An event without anyone's track can still lie within an encounter, and one without a usable photo says nothing.
std::string without_people(const TimeUse& use, const char* unit) {
  if (use.recorded.photos == 0) return "Withdrawn";
  if (use.usable.photos == 0) return std::format("No usable {}: who was there is unknown", unit);
  return use.nobody_seen.photos == use.usable.photos ? "Nobody seen" : "Nobody seen, but an encounter runs through it";
}

Json event_entry(const Findings& findings, const Album& album, int recording, int index) {
  const Event event = findings.analysis(recording).events[index];
  const char* unit = unit_of(findings.analysis(recording).recording);
  const TimeUse use = findings.time_use(recording, event);
  std::string size = std::format("{} · {}", use.recorded.seconds() ? length_of(use.recorded) : "time unknown",
                                 counted(event.size(), unit));
  for (const auto& [part, word] :
       {std::pair{use.unusable, "unusable"}, {use.damaged, "damaged"}, {use.excluded, "withdrawn"}}) {
    if (part.photos > 0) size += std::format(", {} {}", part.photos, word);
  }

  std::vector<Appearance> appearances = findings.appearances(recording, index);
  std::ranges::stable_sort(appearances, {}, [](const Appearance& one) { return one.profile->presence.kind; });
  const bool anyone = !appearances.empty() && is_company(appearances.front().profile->presence.kind);
  Json entry = {{"when", stretch_label(findings, recording, event)},
                {"size", size},
                {"remark", anyone ? "" : without_people(use, unit)},
                {"photos", album.photos(recording, event)}};
  Json& tracks = entry["tracks"] = Json::array();
  for (const Appearance& appearance : appearances) tracks.push_back(appearance.track.track);
  return entry;
}

// Left, top, width and height, or null.
Json pixels_of(const Box& box) {
  if (box.empty()) return {};
  return {std::lround(box.left), std::lround(box.top), std::lround(box.width), std::lround(box.height)};
}

}  // namespace

Json recordings(const Findings& findings, const Album& album) {
  Json entries = Json::array();
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const Analysis& analysis = findings.analysis(recording);
    Json entry = {{"name", analysis.recording.name},
                  {"frames", analysis.recording.frames.size()},
                  {"unit", unit_of(analysis.recording)},
                  {"events", Json::array()},
                  {"tracks", Json::array()}};
    for (int event = 0; event < analysis.events.size(); ++event) {
      entry["events"].push_back(event_entry(findings, album, recording, event));
      for (const Appearance& appearance : findings.appearances(recording, event)) {
        entry["tracks"][appearance.track.track] = track_entry(findings, appearance);
      }
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

Json strip(const Findings& findings, const Album& album, TrackRef track) {
  Json faces = Json::array();
  for (const int frame : album.faces(track)) {
    const Sighting& sighting = *sighting_at(findings.track(track), frame);
    faces.push_back({{"frame", frame},
                     {"label", frame_label(findings, track.recording, frame)},
                     {"filled", was_missed(findings.analysis(track.recording), sighting)}});
  }
  return faces;
}

Json frame_view(const Findings& findings, int recording, int frame) {
  const Analysis& analysis = findings.analysis(recording);
  const Observation& observation = analysis.observations[frame];
  const int event = std::ranges::upper_bound(analysis.events, frame, {}, &Event::end) - analysis.events.begin();
  Json boxes = Json::array();
  for (const Appearance& appearance : findings.appearances(recording, event)) {
    const Sighting* sighting = sighting_at(findings.track(appearance.track), frame);
    if (!sighting) continue;
    boxes.push_back({{"track", appearance.track.track},
                     {"face", pixels_of(sighting->face)},
                     {"body", pixels_of(sighting->body)},
                     {"filled", was_missed(analysis, *sighting)}});
  }
  const bool withdrawn = observation.condition == Condition::excluded;
  return {{"label", withdrawn ? "Withdrawn" : frame_label(findings, recording, frame)},
          {"width", observation.width},
          {"height", observation.height},
          {"boxes", std::move(boxes)}};
}

}  // namespace egotrack::report
