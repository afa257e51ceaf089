#include "egotrack/jobs/track_bodies.h"

#include <mutex>
#include <optional>

#include "egotrack/crowd/carry.h"
#include "egotrack/models/body_detector.h"
#include "egotrack/models/body_embedder.h"
#include "egotrack/people/encounters.h"
#include "egotrack/people/linking.h"
#include "egotrack/people/targets.h"

namespace egotrack {
namespace {

// A companion is near, and so is found at a size that costs the detector well under half of its usual time.
constexpr int kBodySearchSide = 256;

// By this recording alone, so that its tracks do not depend on what else the study holds.
std::vector<Companion> companions_in(const Analysis& analysis, ModelSet::Kind models, bool across_events) {
  const std::span<const Analysis> analyses(&analysis, 1);
  const Timeline timeline(analysis.recording);
  const Linking linking = across_events ? link_tracks(analyses, models) : keep_tracks_apart(analyses);
  std::vector<Companion> companions;
  for (int index = 0; const Presence& presence : find_encounters(analyses, {&timeline, 1}, linking.persons)) {
    const Person& person = linking.persons[index++];
    if (presence.kind != Kind::companion || was_followed(person, analyses)) continue;
    Companion& companion = companions.emplace_back();
    for (const TrackRef ref : person.tracks) companion.tracks.push_back(ref.track);
    for (const Encounter& encounter : presence.encounters) {
      // Without times a few photos make a companion of anyone who passes, and there are no minutes to gain.
      if (encounter.whole.seconds()) companion.encounters.push_back(encounter.frames);
    }
  }
  return companions;
}

}  // namespace

void add_body_sightings(Analysis& analysis, const FrameSource& photos, const ModelSet& models, Device device,
                        bool across_events) {
  std::once_flag loaded;
  std::optional<BodyDetector> detector;
  std::optional<BodyEmbedder> embedder;
  const BodyFinder finder = [&](int frame, const auto& wanted) {
    std::call_once(loaded, [&] {
      detector.emplace(models, device);
      embedder.emplace(models, device);
    });
    const Picture picture = photos.read(frame, kBodySearchSide);
    std::vector<Detection> bodies = detector->detect(picture, kBodySearchSide);
    std::erase_if(bodies, std::not_fn(wanted));
    for (Detection& body : bodies) embedder->embed(picture, body);
    return bodies;
  };
  carry_by_bodies(analysis, companions_in(analysis, models.kind, across_events), finder, across_events);
}

}  // namespace egotrack
