#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"
#include "egotrack/jobs/study_clocks.h"
#include "egotrack/models/model_set.h"
#include "egotrack/redact/consent.h"
#include "egotrack/study/study_exclusions.h"

namespace egotrack::redaction {

// What a study says about footage that is being redacted: what is withdrawn, and where the people are who consented.
class StudyFacts {
 public:
  // `keep` holds names, numbers and paths. Throws UsageError for a word that is neither a person nor a path, or both.
  StudyFacts(const std::filesystem::path& folder, std::span<const std::string> keep);

  // How many of the recording's files it knows.
  int count_known(const Recording& recording) const;
  bool has_footage_at(const std::filesystem::path& file) const;
  // A video file that it knows is timed and turned as it was tracked, and any other is timed as it would be.
  Recording on_its_clock(Recording video);
  // They last as long as this does.
  StudyClocks clocks() const;
  // Whether a range on the clock may be meant for a recording that it cannot reach.
  bool cannot_place(const Recording& recording) const;
  // The paths, less their extensions, of the excluded photos that have since been deleted.
  std::set<std::filesystem::path> deleted_stems() const;
  // For each frame. Exclusions reach footage that the study has never seen, too.
  std::vector<bool> excluded(const Recording& recording) const;
  // In the photos that it knows. The user may have corrected the study, so nothing else is asked about those.
  KeptPeople kept_faces(const Recording& photos) const;
  // In a video the study follows people mostly by their clothes, which is not enough to spare a face. So their faces
  // are recognised anew, and this drops those that the study takes for someone else's.
  void confirm(const Recording& video, KeptPeople& recognised) const;
  // They mean something only to the models that made the study.
  Portraits known_faces() const;
  const std::optional<ModelSet>& models() const { return models_; }

 private:
  // A photo, or the first frame of a video file.
  struct Origin {
    int recording = 0, frame = 0;
  };

  std::optional<Origin> find(const Recording& recording, int frame) const;
  const Recording& whole_recording_of(const Recording& video);
  bool is_withdrawn(Origin at) const;
  bool is_withdrawn_and_edited(const Recording& recording, int frame) const;
  // For each frame.
  std::vector<std::optional<Origin>> origins(const Recording& recording) const;

  std::vector<Analysis> analyses_;
  std::vector<Footage> footage_;  // Of each analysis.
  std::optional<ModelSet> models_;
  std::vector<Exclusion> exclusions_;
  std::map<std::string, std::vector<Person>> kept_persons_;
  std::vector<KeptPeople> kept_faces_;                    // By recording.
  std::multimap<std::filesystem::path, Origin> by_path_;  // One card after another may have lain there.
  std::multimap<std::pair<std::string, std::int64_t>, Origin> by_name_and_size_;
  Recording last_whole_;
};

}  // namespace egotrack::redaction
