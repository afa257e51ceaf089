#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"
#include "egotrack/models/model_set.h"
#include "egotrack/redact/consent.h"
#include "egotrack/study/study_exclusions.h"

namespace egotrack::redaction {

// What a study says about footage that is being redacted: what is withdrawn, and where the people are who consented.
class StudyFacts {
 public:
  // Throws UsageError for a name that nobody in the study has.
  StudyFacts(const std::filesystem::path& folder, std::span<const std::string> kept_names);

  bool knows(const std::filesystem::path& file) const { return find(file).has_value(); }
  // For each frame. Exclusions reach footage that the study has never seen, too.
  std::vector<bool> excluded(const Recording& recording) const;
  // In the photos that it knows. The user may have corrected the study, so nothing else is asked about those.
  KeptFaces kept_faces(const Recording& photos) const;
  // In a video the study follows people mostly by their clothes, which is not enough to spare a face. So their faces
  // are recognised anew, and this drops those that the study takes for someone else's.
  void confirm(const Recording& video, KeptFaces& recognised) const;
  // Empty unless `models` made the study.
  std::vector<MeanFace> known_faces(const ModelSet& models) const;

 private:
  // A photo, or a video's first frame.
  struct Origin {
    int recording = 0, frame = 0;
  };

  std::optional<Origin> find(const std::filesystem::path& file) const;
  // For each frame.
  std::vector<std::optional<Origin>> origins(const Recording& recording) const;

  std::vector<Analysis> analyses_;
  std::optional<ModelSet> models_;
  std::vector<Exclusion> exclusions_;
  std::vector<Person> kept_persons_;
  std::vector<KeptFaces> kept_faces_;  // By recording.
  std::map<std::filesystem::path, Origin> by_path_;
  std::multimap<std::pair<std::string, std::int64_t>, Origin> by_name_and_size_;  // For footage that has moved.
};

}  // namespace egotrack::redaction
