#include "egotrack/output/report_parts.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

constexpr double kDoubtfulConfidence = 0.5;
constexpr double kDoubtfulShareInView = 0.2;

}  // namespace

std::string path_of(const FaceRef& face) {
  return std::format("face/{}/{}/{}", face.track.recording, face.track.track, face.frame);
}

std::string doubt_of(const Findings& findings, TrackRef ref) {
  const Track& track = findings.track(ref);
  if (track.sightings.size() == 1) return "seen once";
  return track.confidence < kDoubtfulConfidence ? "low confidence" : "";
}

std::string doubt_of(const Findings& findings, const Profile& profile, const Encounter& encounter) {
  if (encounter.in_view.photos == 1) return "seen once";
  if (encounter.in_view.photos < kDoubtfulShareInView * encounter.whole.photos) return "seldom in view";
  const auto is_sure = [&](TrackRef track) { return doubt_of(findings, track).empty(); };
  return std::ranges::any_of(tracks_in(findings, profile, encounter), is_sure) ? "" : "low confidence";
}

std::vector<TrackRef> tracks_in(const Findings& findings, const Profile& profile, const Encounter& encounter) {
  std::vector<TrackRef> tracks;
  for (const TrackRef ref : std::ranges::equal_range(profile.tracks, encounter.recording, {}, &TrackRef::recording)) {
    const auto& sightings = findings.track(ref).sightings;
    const auto first = std::ranges::lower_bound(sightings, encounter.frames.begin, {}, &Sighting::frame);
    if (first != sightings.end() && first->frame < encounter.frames.end) tracks.push_back(ref);
  }
  std::ranges::stable_sort(tracks, {}, [&](TrackRef ref) { return findings.track(ref).sightings.front().frame; });
  return tracks;
}

Tally in_company(const TimeUse& use) { return Tally(use.group) += use.one_companion; }

const char* unit_of(const Recording& recording) { return recording.medium == Medium::photos ? "photo" : "frame"; }

const char* unit_of(const Findings& findings) {
  const auto is_photos = [](const Analysis& analysis) { return analysis.recording.medium == Medium::photos; };
  return std::ranges::all_of(findings.results().analyses, is_photos) ? "photo" : "frame";
}

std::string length_of(const Tally& tally) {
  const long seconds = std::lround(tally.timed_s);
  const bool fine = tally.untimed == 0 && tally.timed_s < tally.photos && seconds >= 100 && seconds < 3600;
  return fine && seconds % 60 > 0 ? std::format("{} min {} s", seconds / 60, seconds % 60) : spoken_duration(tally);
}

std::string amount_of(const Tally& tally, const char* unit) {
  return tally.seconds() ? length_of(tally) : counted(tally.photos, unit);
}

std::string stretch_label(const Findings& findings, int recording, FrameRange frames) {
  const Recording& footage = findings.analysis(recording).recording;
  const Timeline& timeline = findings.timeline(recording);
  const auto start_s = timeline.start_s(frames.begin), end_s = timeline.end_s(frames.end - 1);
  if (frames.size() == 1) {
    return start_s ? time_of_day(*start_s, Precision::second) : std::format("{} {}", unit_of(footage), frames.end);
  }
  if (!start_s || !end_s) return std::format("{}s {}–{}", unit_of(footage), frames.begin + 1, frames.end);
  const bool fine = footage.medium == Medium::video || *end_s - *start_s < 100;
  const Precision precision = fine ? Precision::second : Precision::minute;
  return std::format("{}–{}", time_of_day(*start_s, precision), time_of_day(*end_s, precision));
}

std::string day_label(const Findings& findings, int recording, int frame) {
  return findings.date(recording, findings.timeline(recording).start_s(frame))
      .value_or(findings.analysis(recording).recording.name);
}

}  // namespace egotrack::report
