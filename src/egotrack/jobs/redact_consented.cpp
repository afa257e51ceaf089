#include "egotrack/jobs/redact_consented.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"

namespace egotrack::redaction {

Consented::Consented(std::span<const std::string> keep, const ModelSet& models, const std::optional<StudyFacts>& study)
    : keep_(keep), models_(models), study_(study) {
  if (study) named_faces_ = study->known_faces();
  for (const std::string& kept : keep) {
    if (std::error_code no_path; std::filesystem::exists(kept, no_path)) {
      for (MeanFace& face : recogniser().read_portraits(kept)) portraits_.emplace(kept, std::move(face));
    } else if (!study) {
      throw UsageError(std::format("--keep {}: there is no such photo. For a name, add --study.", kept));
    }
  }
}

std::vector<KeptFaces> Consented::find(const Recording& recording, std::span<const Moment> moments,
                                       const Progress& progress) {
  const bool studied = study_ && study_->count_known(recording) > 0;
  KeptPeople people;
  if (studied && recording.medium != Medium::video) {
    people = study_->kept_faces(recording);
  } else if (!named_faces_.empty() && !models_.continues(*study_->models())) {
    lacked_models_ = true;
  } else if (!named_faces_.empty()) {
    people = recogniser().find(named_faces_, recording, moments, progress);
    if (studied) study_->confirm(recording, people);
  }
  if (!portraits_.empty()) people.merge(recogniser().find(portraits_, recording, moments, progress));

  std::vector<KeptFaces> kept;
  for (auto& [who, faces] : people) {
    if (std::ranges::any_of(faces, [](const auto& frame) { return !frame.second.empty(); })) found_.insert(who);
    kept.push_back(std::move(faces));
  }
  return kept;
}

std::vector<std::string> Consented::notices() const {
  std::vector<std::string> notices;
  for (const std::string& who : keep_) {
    if (lacked_models_ && named_faces_.contains(who)) {
      notices.push_back(
          std::format("--keep {}: stays hidden in videos and in new footage, as other models made the study ({}). "
                      "Give those to --models.",
                      who, study_->models()->name));
    } else if (!found_.contains(who)) {
      notices.push_back(
          std::format("--keep {}: was never recognised surely enough to be kept. Try a clearer photo, taken at about "
                      "the same time.",
                      who));
    }
  }
  return notices;
}

}  // namespace egotrack::redaction
