#include "egotrack/jobs/redact_study.h"

#include <strings.h>

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/exclusion_rules.h"

namespace egotrack::redaction {
namespace {

namespace fs = std::filesystem;

std::vector<Person> persons_called(const std::string& name, std::vector<Person> persons, const fs::path& study) {
  // Another letter case will do, but only where nobody has just this name.
  const bool exact = std::ranges::count(persons, name, &Person::name) > 0;
  std::erase_if(persons, [&](const Person& person) {
    return person.name.empty() || (exact ? person.name != name : ::strcasecmp(person.name.c_str(), name.c_str()) != 0);
  });
  if (persons.empty()) {
    throw UsageError(std::format("--keep {}: no file has this name, and nobody in {}. `egotrack people {}` lists them.",
                                 name, study.string(), study.string()));
  }
  return persons;
}

KeptFaces faces_of(std::span<const Person> persons, const Analysis& analysis, int recording) {
  KeptFaces kept;
  for (const Person& person : persons) {
    std::vector<int> own;
    for (const TrackRef& ref : person.tracks) {
      if (ref.recording == recording) own.push_back(ref.track);
    }
    if (analysis.recording.medium != Medium::video) {
      add_kept_faces(own, analysis.tracks, analysis.observations, kept);
      continue;
    }
    for (const int track : own) {
      for (const Sighting& sighting : analysis.tracks[track].sightings)
        kept[sighting.frame].push_back({sighting.box()});
    }
  }
  return kept;
}

}  // namespace

StudyFacts::StudyFacts(const fs::path& folder, std::span<const std::string> kept_names) {
  const Study study = Study::open_to_read(folder);
  analyses_ = study.analyses(kept_names.empty() ? Vectors::none : Vectors::faces);
  models_ = study.models();
  exclusions_ = exclusions_of(study);
  for (const std::string& name : kept_names)
    std::ranges::copy(persons_called(name, study.linking().persons, folder), std::back_inserter(kept_persons_));

  for (int recording = 0; const RecordingId id : study.tracked_recordings()) {
    const Footage footage = study.footage(id);
    const int files = footage.recording.medium == Medium::photos ? footage.recording.frames.size() : 1;
    for (int frame = 0; frame < files; ++frame) {
      const fs::path file = footage.recording.folder / footage.recording.frames[frame].file;
      by_path_[file] = {recording, frame};
      by_name_and_size_.emplace(std::pair(file.filename(), footage.stamps[frame].bytes), Origin{recording, frame});
    }
    kept_faces_.push_back(faces_of(kept_persons_, analyses_[recording], recording));
    ++recording;
  }
}

std::optional<StudyFacts::Origin> StudyFacts::find(const fs::path& file) const {
  if (const auto same = by_path_.find(file); same != by_path_.end()) return same->second;
  const auto [begin, end] = by_name_and_size_.equal_range({file.filename(), FileStamp::of(file).bytes});
  return std::distance(begin, end) == 1 ? std::optional(begin->second) : std::nullopt;
}

std::vector<std::optional<StudyFacts::Origin>> StudyFacts::origins(const Recording& recording) const {
  std::vector<std::optional<Origin>> origins;
  for (const Frame& frame : recording.frames) {
    const bool starts_file = recording.medium == Medium::photos || origins.empty();
    std::optional<Origin> origin = starts_file ? find(recording.folder / frame.file) : origins.back();
    if (origin && !starts_file && ++origin->frame == analyses_[origin->recording].observations.size()) origin.reset();
    origins.push_back(origin);
  }
  return origins;
}

std::vector<bool> StudyFacts::excluded(const Recording& recording) const {
  std::vector<bool> excluded;
  for (const std::optional<Origin>& at : origins(recording))
    excluded.push_back(at && analyses_[at->recording].observations[at->frame].condition == Condition::excluded);

  Footage footage{.recording = recording};
  for (const Frame& frame : recording.frames) {
    const bool starts_file = recording.medium == Medium::photos || footage.stamps.empty();
    footage.stamps.push_back(starts_file ? FileStamp::of(recording.folder / frame.file) : footage.stamps.back());
  }
  for (const int frame : frames_under(exclusions_, footage)) excluded[frame] = true;
  return excluded;
}

KeptFaces StudyFacts::kept_faces(const Recording& photos) const {
  KeptFaces kept;
  for (int frame = 0; const std::optional<Origin>& at : origins(photos)) {
    std::vector<KeptFace>& faces = kept[frame++];
    if (at && kept_faces_[at->recording].contains(at->frame)) faces = kept_faces_[at->recording].at(at->frame);
  }
  return kept;
}

void StudyFacts::confirm(const Recording& video, KeptFaces& recognised) const {
  const KeptFaces places = kept_faces(video);
  for (auto& [frame, faces] : recognised) {
    std::erase_if(faces, [&](const KeptFace& face) {
      return std::ranges::none_of(places.at(frame),
                                  [&](const KeptFace& at) { return share_in(face.box, at.box) > 0.5; });
    });
  }
}

std::vector<MeanFace> StudyFacts::known_faces(const ModelSet& models) const {
  std::vector<MeanFace> faces;
  if (!models_ || !models.continues(*models_)) return faces;
  for (const Person& person : kept_persons_) {
    MeanFace known;
    std::vector<float>& sum = known.direction;
    for (const TrackRef& ref : person.tracks) {
      const Analysis& analysis = analyses_[ref.recording];
      const MeanFace mean = confident_face(analysis.tracks[ref.track].sightings, analysis.observations);
      known.best_quality = std::max(known.best_quality, mean.best_quality);
      sum.resize(std::max(sum.size(), mean.direction.size()));
      for (std::size_t i = 0; i < mean.direction.size(); ++i)
        sum[i] += mean.trust / (mean.trust + 1) * mean.direction[i];
    }
    if (normalise(sum) > 0) faces.push_back(std::move(known));
  }
  return faces;
}

}  // namespace egotrack::redaction
