#include <algorithm>
#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "egotrack/output/report_parts.h"
#include "egotrack/output/shown_photos.h"
#include "egotrack/output/spread.h"
#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

// These keep the pictures of any study within about 25 MB.
constexpr int kPhotosInReport = 1000;
constexpr int kFacesInReport = 4000;
constexpr int kFacesInStrip = 60;

// How many pictures each event and each track may show, handed out in the order of the page.
class Allowance {
 public:
  explicit Allowance(const Findings& findings) {
    for (int recording = 0; recording < findings.recordings(); ++recording) {
      const Analysis& analysis = findings.analysis(recording);
      for (int event = 0; event < analysis.events.size(); ++event) {
        photos_.push_back(shown_photos(analysis, analysis.events[event]).size());
        for (const Appearance& appearance : findings.appearances(recording, event)) {
          faces_.push_back(std::min<int>(findings.track(appearance.track).sightings.size(), kFacesInStrip));
        }
      }
    }
    const std::vector<int> wanted_photos = photos_;
    photos_ = share_out(photos_, kPhotosInReport);
    faces_ = share_out(faces_, kFacesInReport);
    photos_thinned_ = photos_ != wanted_photos;
  }

  int next_photos() { return photos_[next_event_++]; }
  int next_faces() { return faces_[next_track_++]; }
  bool photos_thinned() const { return photos_thinned_; }

 private:
  std::vector<int> photos_, faces_;
  int next_event_ = 0, next_track_ = 0;
  bool photos_thinned_ = false;
};

const char* title_of(Kind kind) {
  if (kind == Kind::thing) return "Thing";
  return kind == Kind::companion ? "Person" : "Passer-by";
}

Json strip(const Findings& findings, const Appearance& appearance, int allowed) {
  const Track& track = findings.track(appearance.track);
  const Recording& recording = findings.analysis(appearance.track.recording).recording;
  std::vector<int> all(track.sightings.size());
  std::iota(all.begin(), all.end(), 0);

  Json faces = Json::array();
  for (const int index : spread(all, allowed)) {
    const Sighting& sighting = track.sightings[index];
    std::string address = face_address(findings, appearance.track, index);
    if (address.empty()) continue;
    faces.push_back({{"address", std::move(address)},
                     {"file", valid_utf8(recording.frames[sighting.frame].file)},
                     {"filled", !sighting.detection},
                     {"confidence", std::format("{:.2f}", sighting.confidence)}});
  }
  const Kind kind = appearance.profile->presence.kind;
  return {{"number", appearance.profile->presence.person},
          {"hue", hue_of(*appearance.profile)},
          {"companion", kind == Kind::companion},
          {"title", title_of(kind)},
          {"confidence", std::format("{:.2f}", track.confidence)},
          {"seen_once", all.size() == 1},
          {"sightings", counted(all.size(), "face")},
          {"filled", std::ranges::count_if(track.sightings, [](const Sighting& one) { return !one.detection; })},
          {"thinned", faces.size() < all.size()},
          {"faces", std::move(faces)}};
}

// An event without anyone's track can still lie within an encounter, and one without a usable photo says nothing.
const char* without_people(const TimeUse& use) {
  if (use.usable.photos == 0) return "No usable photo: who was there is unknown";
  return use.nobody_seen.photos == use.usable.photos ? "Nobody seen" : "No face seen, but an encounter runs through it";
}

Json event_card(const Findings& findings, int recording, int index, Allowance& allowance) {
  const Analysis& analysis = findings.analysis(recording);
  const Event event = analysis.events[index];
  const TimeUse use = findings.time_use(recording, event);

  Json photos = Json::array();
  for (const int frame : spread(shown_photos(analysis, event), allowance.next_photos())) {
    std::string address = photo_address(findings, recording, frame);
    if (address.empty()) continue;
    photos.push_back({{"address", std::move(address)}, {"file", valid_utf8(analysis.recording.frames[frame].file)}});
  }
  std::map<Kind, std::vector<Json>> by_kind;
  for (const Appearance& appearance : findings.appearances(recording, index)) {
    by_kind[appearance.profile->presence.kind].push_back(strip(findings, appearance, allowance.next_faces()));
  }
  const bool anyone = by_kind.contains(Kind::companion) || by_kind.contains(Kind::passer_by);
  Json strips = Json::array();
  for (auto& [kind, of_kind] : by_kind) std::ranges::move(of_kind, std::back_inserter(strips));
  return {{"number", index + 1},
          {"anchor", event_anchor(findings, recording, event.begin)},
          {"when", stretch_label(findings, recording, event)},
          {"recorded", use.recorded.seconds() ? spoken_duration(use.recorded) : "time unknown"},
          {"size", counted(event.size(), "photo")},
          {"unusable", use.unusable.photos},
          {"damaged", use.damaged.photos},
          {"remark", anyone ? "" : without_people(use)},
          {"photos", std::move(photos)},
          {"strips", std::move(strips)}};
}

}  // namespace

Json events(const Findings& findings) {
  Allowance allowance(findings);
  Json recordings = Json::array();
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const Analysis& analysis = findings.analysis(recording);
    Json cards = Json::array();
    for (int event = 0; event < analysis.events.size(); ++event) {
      cards.push_back(event_card(findings, recording, event, allowance));
    }
    recordings.push_back({{"name", valid_utf8(analysis.recording.name)},
                          {"size", counted(cards.size(), "event")},
                          {"events", std::move(cards)}});
  }
  return {{"recordings", std::move(recordings)}, {"photos_thinned", allowance.photos_thinned()}};
}

}  // namespace egotrack::report
