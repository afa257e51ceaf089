#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "egotrack/jobs/redact_keep.h"
#include "egotrack/jobs/redact_study.h"

namespace egotrack::redaction {

// The people whom --keep names, by their photos or from a study.
class Consented {
 public:
  // It refers to all three. Throws UsageError for a word that names nobody.
  Consented(std::span<const std::string> keep, const ModelSet& models, const std::optional<StudyFacts>& study);

  // The faces of each of them in a recording.
  std::vector<KeptFaces> find(const Recording& recording, std::span<const Moment> moments, const Progress& progress);

  // One for each who has not been found so far.
  std::vector<std::string> notices() const;

 private:
  const Recogniser& recogniser() { return recogniser_ ? *recogniser_ : recogniser_.emplace(models_); }

  std::span<const std::string> keep_;
  const ModelSet& models_;
  const std::optional<StudyFacts>& study_;
  std::optional<Recogniser> recogniser_;
  Portraits portraits_, named_faces_;
  std::set<std::string> found_;
  bool lacked_models_ = false;  // The study's were needed to recognise someone.
};

}  // namespace egotrack::redaction
