// A linked study's tables and report.
#include <algorithm>

#include "egotrack/core/whole_file.h"
#include "egotrack/jobs/link.h"
#include "egotrack/jobs/track_notices.h"
#include "egotrack/people/decision_list.h"
#include "egotrack/study/study_review.h"
#include "egotrack/study/study_side_files.h"

namespace egotrack {
namespace {

std::vector<Setting> tracking_settings(const TrackSettings& settings) {
  const StoredSettings stored = to_stored(settings);
  std::vector<Setting> listed = {{"method", name_of(settings.method)}, {"link", name_of(settings.link)}};
  for (const NumberSetting& setting : number_settings()) {
    if (setting.group != SettingGroup::encounters) listed.push_back({setting.name, stored.at(setting.name)});
  }
  return listed;
}

void summarise(const Analysis& analysis, TrackSummary& summary) {
  const Recording& recording = analysis.recording;
  const bool all_damaged = std::ranges::count(analysis.observations, Condition::damaged, &Observation::condition) ==
                           std::ssize(recording.frames);
  const bool unopened = all_damaged && recording.medium != Medium::photos && !recording.timed();
  const Failures failures = failures_in(analysis);
  summary.recordings.push_back({.name = recording.name,
                                .folder = recording.folder,
                                .medium = recording.medium,
                                .truncated = recording.truncated,
                                .photos = unopened ? 0 : static_cast<int>(recording.frames.size()),
                                .events = unopened ? 0 : static_cast<int>(analysis.events.size()),
                                .tracks = static_cast<int>(analysis.tracks.size()),
                                .all_damaged = all_damaged,
                                .failures = failures});
  for (const auto& files : {failures.failed, failures.partial})
    summary.damaged.insert(summary.damaged.end(), files.begin(), files.end());
}

}  // namespace

Results results_of(const Study& study, const std::filesystem::path& folder, std::span<const Analysis> analyses,
                   const Linking& linking) {
  const std::vector<RecordingId> ids = study.tracked_recordings();
  const TrackSettings settings = from_stored(study.settings());
  const auto kept = [&study, ids](int recording) { return kept_pictures(study, ids[recording]); };
  const auto face = [&study, ids](TrackRef ref, int frame) {
    return study.face_picture(ids[ref.recording], ref.track, frame);
  };
  const auto photo = [&study, ids](int recording, int frame) { return study.photo_picture(ids[recording], frame); };
  return {.study = std::filesystem::canonical(folder).filename().string(),
          .analyses = analyses,
          .persons = linking.persons,
          .suggestions = linking.suggestions,
          .codings = has_codes(study) ? codings_of(study) : std::vector<Coding>{},
          .encounter_options = settings.encounters,
          .version = study.version(),
          .models = study.models()->name,
          .settings = tracking_settings(settings),
          .notices = notices_of(study, analyses),
          .pictures = {kept, face, photo},
          .decisions = list_decisions(study.decisions(), analyses, linking.persons),
          .gaze = [&study, ids](int recording) { return gaze_of(study, ids[recording]); }};
}

TrackSummary write_study_outputs(const Study& study, const std::filesystem::path& folder) {
  const std::vector<Analysis> analyses = study.analyses();
  const Linking linking = study.linking();
  const Results results = results_of(study, folder, analyses, linking);
  TrackSummary summary{.notices = results.notices, .models = results.models, .settings = from_stored(study.settings())};
  for (const Analysis& analysis : analyses) summarise(analysis, summary);
  remove_drafts(folder);
  summary.outputs = write_outputs(results, folder);
  return summary;
}

}  // namespace egotrack
