#include "egotrack/jobs/track_outputs.h"

#include "egotrack/core/whole_file.h"
#include "egotrack/jobs/track_notices.h"

namespace egotrack {
namespace {

std::vector<Setting> tracking_settings(const TrackSettings& settings) {
  const StoredSettings stored = to_stored(settings);
  std::vector<Setting> listed = {{"method", name_of(settings.method)}};
  for (const NumberSetting& setting : number_settings()) {
    if (setting.group != SettingGroup::encounters) listed.push_back({setting.name, stored.at(setting.name)});
  }
  return listed;
}

void summarise(const Analysis& analysis, TrackSummary& summary) {
  const Recording& recording = analysis.recording;
  summary.recordings.push_back({.name = recording.name,
                                .folder = recording.folder,
                                .photos = static_cast<int>(recording.frames.size()),
                                .events = static_cast<int>(analysis.events.size()),
                                .tracks = static_cast<int>(analysis.tracks.size())});
  for (std::size_t frame = 0; frame < recording.frames.size(); ++frame) {
    const Observation& observation = analysis.observations[frame];
    if (observation.condition != Condition::damaged) continue;
    summary.damaged.push_back({recording.folder / recording.frames[frame].file, observation.damage});
  }
}

}  // namespace

TrackSummary write_study_outputs(const Study& study, const std::filesystem::path& folder) {
  const std::vector<RecordingId> ids = study.tracked_recordings();
  const std::vector<Analysis> analyses = study.analyses();
  const Linking linking = study.linking();
  TrackSummary summary{.notices = notices_of(study, analyses),
                       .models = study.models()->name,
                       .settings = from_stored(study.settings())};
  for (const Analysis& analysis : analyses) summarise(analysis, summary);

  const auto face = [&](TrackRef ref, int sighting) {
    const int frame = analyses[ref.recording].tracks[ref.track].sightings[sighting].frame;
    return study.face_picture(ids[ref.recording], ref.track, frame);
  };
  const auto photo = [&](int recording, int frame) { return study.photo_picture(ids[recording], frame); };
  remove_drafts(folder);
  summary.outputs = write_outputs({.study = std::filesystem::canonical(folder).filename().string(),
                                   .analyses = analyses,
                                   .persons = linking.persons,
                                   .suggestions = linking.suggestions,
                                   .encounter_options = summary.settings.encounters,
                                   .version = study.version(),
                                   .models = summary.models,
                                   .settings = tracking_settings(summary.settings),
                                   .notices = summary.notices,
                                   .pictures = {face, photo}},
                                  folder);
  return summary;
}

}  // namespace egotrack
