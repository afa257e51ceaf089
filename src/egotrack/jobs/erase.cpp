#include "egotrack/jobs/erase.h"

#include <algorithm>
#include <format>

#include "egotrack/bags/mean_face.h"
#include "egotrack/core/errors.h"
#include "egotrack/jobs/footage.h"
#include "egotrack/jobs/link.h"
#include "egotrack/jobs/people.h"
#include "egotrack/people/decision.h"
#include "egotrack/study/study_erasures.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// Those about nobody else, with any that no longer attach and were made about this number.
std::vector<int> decisions_about(int person, std::span<const DecisionEntry> entries, std::span<const Decision> made) {
  std::vector<int> numbers;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const std::vector<int>& about = entries[index].persons;
    if (about.empty() ? made[index].person.number == person : about == std::vector{person}) {
      numbers.push_back(entries[index].number);
    }
  }
  return numbers;
}

// Each recording weighs as much as its faces can be trusted.
std::vector<float> mean_face_of(const Study& study, const Forgotten& who) {
  std::vector<float> sum;
  for (const RecordingId id : study.tracked_recordings()) {
    const std::vector<Sighting> places = places_of(study, who, id);
    if (places.empty()) continue;
    const Analysis analysis{.observations = study.observations(id, Vectors::faces)};
    const MeanFace mean = mean_face(faces_at(analysis, places), analysis.observations);
    sum.resize(std::max(sum.size(), mean.direction.size()));
    for (std::size_t i = 0; i < mean.direction.size(); ++i) sum[i] += mean.trust * mean.direction[i];
  }
  if (!sum.empty()) normalise(sum);
  return sum;
}

// Its footage may come back, and stripping would lose what was decided about it.
void refuse_unfinished(const Study& study) {
  for (const RecordingEntry& entry : study.recordings()) {
    if (entry.tracked) continue;
    throw Error(
        std::format("{} is unfinished, and stripping would drop it for good. Finish it with egotrack track, or strip a "
                    "copy with -o.",
                    entry.name));
  }
}

void strip_in_place(Study& study, const fs::path& folder) {
  strip_database(study);
  write_study_outputs(study, folder);
  compact(study);
}

// It is stripped in a hidden folder, so that a stop cannot leave a whole copy under the name that is to be shared.
void strip_copy(const fs::path& folder, fs::path copy) {
  copy = resolved(copy);
  if (fs::exists(copy))
    throw UsageError(std::format("{} exists already. Name a new folder for the copy.", copy.string()));
  if (lies_in(copy, resolved(folder)))
    throw UsageError("The copy cannot lie inside the study. Name a place outside it.");
  const fs::path hidden = copy.parent_path() / ('.' + copy.filename().string() + ".draft"),
                 draft = hidden / copy.filename();
  try {
    fs::remove_all(hidden);
    {
      Study study = Study::open_to_write(draft);
      copy_database(Study::open_to_read(folder), study);
      strip_in_place(study, draft);
    }
    fs::rename(draft, copy);
    fs::remove(hidden);
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(hidden, ignored);
    throw;
  }
}

}  // namespace

void refuse_if_stripped(const Study& study, const fs::path& folder) {
  if (!is_stripped(study)) return;
  throw Error(std::format("{} has been stripped of what this needs. Use the study that it was made from, or a new one.",
                          folder.string()));
}

void erase_forgotten(Study& study) {
  std::vector<Forgotten> everyone = forgotten_people(study);
  if (everyone.empty()) return;
  undo_cuts(study);
  for (Forgotten& who : everyone) {
    if (who.keeps_face && who.face.empty()) {
      who.face = mean_face_of(study, who);
      save_face(study, who);
    }
  }
  const std::vector<RecordingId> ids = study.tracked_recordings();
  std::vector<Analysis> analyses = study.analyses(Vectors::faces);
  bool erased = false;
  for (const Forgotten& who : everyone) {
    bool renumbered = false;
    const std::vector<PastSighting> past = study.past_sightings();
    for (int index = 0; index < std::ssize(ids); ++index) {
      const std::vector<Sighting> places = places_of(study, who, ids[index]);
      const Erasure erasure = erasure_of(analyses[index], places, who.face,
                                         std::ranges::equal_range(past, index, {}, &PastSighting::recording));
      if (!erasure.empty()) erase(study, ids[index], erasure, places);
      renumbered = renumbered || !erasure.sightings.empty() || !erasure.faces.empty() || !erasure.bodies.empty();
    }
    if (renumbered && &who != &everyone.back()) analyses = study.analyses(Vectors::faces);
    erased = erased || renumbered;
  }
  if (erased) compact(study);
}

bool recognise_forgotten(Study& study, std::span<const Analysis> analyses, const Linking& linking) {
  const std::vector<RecordingId> ids = study.tracked_recordings();
  bool found = false;
  for (const Forgotten& who : forgotten_people(study)) {
    for (const Person& person : linking.persons) {
      if (person.number < who.first_newcomer || !person.name.empty() || !has_face(person, analyses, who.face)) continue;
      for (const auto [recording, track] : person.tracks) {
        add_places(study, who, ids[recording], analyses[recording].tracks[track].sightings);
      }
      found = true;
    }
  }
  return found;
}

ForgetSummary forget(const fs::path& folder, const std::string& person, bool keep_face) {
  StudyEditor editor(folder, StudyEditor::Locking::throughout);
  ForgetSummary summary{editor.person_called(person)};
  summary.sightings = count_sightings(editor.person(summary.person).tracks, editor.analyses());
  const std::vector<DecisionEntry> decisions = editor.decisions();
  editor.with_study([&](Study& study) {
    begin_forgetting(study, summary.person, keep_face, decisions_about(summary.person, decisions, study.decisions()));
    link_study(study);
    write_study_outputs(study, folder);
    summary.keeps_face = !forgotten_people(study).back().face.empty();
  });
  return summary;
}

fs::path strip(const fs::path& folder, const fs::path& copy) try {
  Study::open_to_read(folder);  // Which refuses one that is missing or unfinished.
  if (copy.empty()) {
    Study study = Study::open_to_write(folder);
    refuse_unfinished(study);
    strip_in_place(study, folder);
    return folder;
  }
  strip_copy(folder, copy);
  return copy;
} catch (const fs::filesystem_error& error) {
  throw Error(std::format("{} cannot be written: {}. Choose another place.", copy.string(), error.code().message()));
} catch (...) {
  Study::rethrow_explained(copy.empty() ? folder : copy);
}

}  // namespace egotrack
