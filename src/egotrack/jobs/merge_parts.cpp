// Handing a study's unfinished recordings out as parts.
#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/footage.h"
#include "egotrack/jobs/merge.h"
#include "egotrack/jobs/merge_fit.h"
#include "egotrack/jobs/method.h"
#include "egotrack/jobs/study_models.h"
#include "egotrack/jobs/track_steps.h"
#include "egotrack/study/study_erasures.h"
#include "egotrack/study/study_exclusions.h"
#include "egotrack/study/study_merge.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

void check_parts_place(const TrackOptions& options, const fs::path& folder) {
  if (folder.empty()) throw UsageError("--parts needs the name of a folder.");
  if (!options.trace.empty()) throw UsageError("--parts tracks nothing, so there is nothing to --trace.");
  refuse_inside_inputs(folder, options.inputs);
}

// Whether an earlier run's part can be carried on.
bool is_current_part(const Study& part, const Study& study, RecordingId id) {
  const std::vector<RecordingEntry> held = part.recordings();
  if (held.size() != 1) return false;
  const RecordingId own = held.front().id;
  const Footage theirs = part.footage(own), ours = study.footage(id);
  return theirs.source == ours.source && theirs.stamps == ours.stamps && same_frames(theirs, ours) &&
         !other_analysis(part, study) && !other_orders(part, own, study, id) &&
         withdrawn_frames(part, own) == withdrawn_frames(study, id);
}

// It gets its name only when it is whole.
void write_part(const Study& study, RecordingId id, const fs::path& folder) {
  const fs::path draft = fs::path(folder) += "-draft";
  fs::remove_all(draft);
  {
    Study part = Study::open_to_write(draft);
    part.save_models(*study.models(), false);
    part.save_settings(study.settings(), false);
    save_exclusions(part, exclusions_of(study));
    copy_recording(study, id, part, part.add_footage(study.footage(id)));
  }
  fs::remove_all(folder);
  fs::rename(draft, folder);
}

StudyPart hand_out(const Study& study, RecordingId id, const fs::path& parts) {
  const fs::path folder = parts / std::format("{}.egotrack-part", static_cast<int>(id));
  if (!Study::exists(folder) || !is_current_part(Study::open_to_write(folder), study, id))
    write_part(study, id, folder);
  const Study part = Study::open_to_write(folder);
  const RecordingEntry recording = part.recordings().front();
  const bool embeds = recognises_faces(from_stored(part.settings()).method);
  return {folder, recording.name, static_cast<int>(part.frames_to_observe(recording.id, embeds).size())};
}

}  // namespace

PartsSummary hand_out_parts(const TrackOptions& options, const fs::path& folder, const Progress& progress) try {
  check_parts_place(options, folder);
  const Admission admitted = admit(options, progress);
  Study study = Study::open_to_write(options.study);
  PartsSummary summary{.failures = {admitted.left_out},
                       .notices = admitted.notices,
                       .models = study.models()->name,
                       .settings = from_stored(study.settings())};
  if (!study.models()->notice.empty()) summary.notices.push_back(study.models()->notice);

  const auto is_to_do = [&](const RecordingEntry& entry) {
    return !entry.tracked && std::ranges::count(admitted.recordings, entry.id) > 0;
  };
  const std::vector<RecordingEntry> recordings = study.recordings();
  if (std::ranges::none_of(recordings, is_to_do)) return summary;

  // The set may have gained files since the study was made, and every part would then use them.
  ModelSet models = reopen_models(*study.models(), progress);
  if (models.kind != ModelSet::Kind::bundled) study.save_models(models, false);
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  for (const RecordingEntry& entry : recordings) {
    if (is_to_do(entry)) summary.parts.push_back(hand_out(study, entry.id, resolved(folder)));
  }
  return summary;
} catch (const fs::filesystem_error& error) {
  throw Error(std::format("{} cannot be written: {}. Choose another place.", folder.string(), error.code().message()));
} catch (...) {
  Study::rethrow_explained(options.study);
}

}  // namespace egotrack
