#include "egotrack/jobs/people.h"

#include <algorithm>
#include <format>
#include <optional>

#include "egotrack/jobs/erase.h"
#include "egotrack/jobs/link.h"
#include "egotrack/output/wording.h"
#include "egotrack/people/corrections.h"
#include "egotrack/people/decision_list.h"
#include "egotrack/people/questions.h"
#include "egotrack/study/study_side_files.h"

namespace egotrack {

struct StudyEditor::State {
  // The counter tells of every change to one file, and the stamp of another file in its place.
  using Version = std::pair<std::int64_t, FileStamp>;

  std::filesystem::path folder;
  std::optional<Study> held;
  Version loaded;
  std::int64_t revision = 0;
  std::optional<Corrections> corrections;
  std::optional<std::vector<Question>> questions;  // Worked out when first asked for.
  std::optional<Looking> looking;                  // Likewise.

  Version version_of(const Study& study) const { return {study.change_count(), FileStamp::of(folder / "study.db")}; }

  Error just_changed() const {
    return Error(std::format("{} has just been changed by another command. Try again.", folder.string()));
  }

  Study open_to_write() const {
    Study::open_to_read(folder);  // Which refuses a study that is missing or unfinished, where writing would make one.
    return Study::open_to_write(folder);
  }

  auto with_lock(bool to_write, const auto& use) {
    try {
      if (held) return use(*held);
      Study study = to_write ? open_to_write() : Study::open_to_read(folder);
      return use(study);
    } catch (...) {
      Study::rethrow_explained(folder);
    }
  }

  void move_on(const Study& study) {
    loaded = version_of(study);
    questions.reset();
    looking.reset();
    ++revision;
  }

  bool refresh(const Study& study) {
    if (corrections && version_of(study) == loaded) return false;
    if (!study.linked()) throw just_changed();
    corrections =
        Corrections({study.analyses(Vectors::faces), study.linking(), study.decisions(), study.next_person_number(),
                     link_options_of(study), from_stored(study.settings()).encounters});
    move_on(study);
    return true;
  }
};

StudyEditor::StudyEditor(const std::filesystem::path& folder, Locking locking)
    : state_(std::make_unique<State>(folder)) {
  if (locking == Locking::throughout) state_->held.emplace(state_->open_to_write());
  refresh();
}

StudyEditor::~StudyEditor() = default;

bool StudyEditor::refresh() {
  return state_->with_lock(false, [&](const Study& study) { return state_->refresh(study); });
}

std::int64_t StudyEditor::revision() const { return state_->revision; }
std::span<const Analysis> StudyEditor::analyses() const { return state_->corrections->analyses(); }
const Linking& StudyEditor::linking() const { return state_->corrections->linking(); }
const std::vector<Presence>& StudyEditor::presences() const { return state_->corrections->presences(); }
const Person& StudyEditor::person(int number) const { return state_->corrections->person(number); }

int StudyEditor::person_called(std::string_view number_or_name) const {
  return state_->corrections->person_called(number_or_name).number;
}

std::vector<DecisionEntry> StudyEditor::decisions() const {
  return list_decisions(state_->corrections->decisions(), analyses(), linking().persons);
}

const std::vector<Question>& StudyEditor::questions() const {
  if (!state_->questions) state_->questions = find_questions(*state_->corrections);
  return *state_->questions;
}

const Looking& StudyEditor::looking() const {
  if (state_->looking) return *state_->looking;
  state_->with_lock(false, [&](const Study& study) {
    if (state_->version_of(study) != state_->loaded) throw state_->just_changed();
    const std::vector<RecordingId> ids = study.tracked_recordings();
    state_->looking.emplace(analyses(), linking().persons,
                            [&](int recording) { return gaze_of(study, ids[recording]); });
  });
  return *state_->looking;
}

void StudyEditor::read(const std::function<void(const Results&)>& use) {
  state_->with_lock(false, [&](const Study& study) {
    state_->refresh(study);
    use(results_of(study, state_->folder, analyses(), linking()));
  });
}

void StudyEditor::read_study(const std::function<void(const Study&)>& use) { state_->with_lock(false, use); }

void StudyEditor::with_study(const std::function<void(Study&)>& use) {
  state_->with_lock(true, [&](Study& study) {
    const bool fresh = state_->version_of(study) == state_->loaded;
    use(study);
    if (fresh) state_->loaded = state_->version_of(study);
  });
}

DecisionEntry StudyEditor::apply(const Edit& edit) {
  if (valid_utf8(edit.text) != edit.text)
    throw UsageError("That text is not UTF-8. Set the terminal to UTF-8, and type it again.");
  state_->with_lock(true, [&](Study& study) {
    refuse_if_stripped(study, state_->folder);
    if (state_->refresh(study))
      throw StaleEdit("Another command has changed the study. Look again, and repeat the edit.");
    state_->corrections->apply(
        edit, [&](const Decision& decision, const Linking& linking) { study.save_decision(decision, linking); });
    state_->move_on(study);
  });
  return decisions().back();
}

DecisionEntry StudyEditor::answer(std::string_view question_id, bool yes) {
  const auto question = std::ranges::find(questions(), question_id, &Question::id);
  if (question != questions().end()) return apply(edit_for(*question, yes));
  throw UsageError(
      std::format("There is no question '{}' now. Take one from the present list of questions.", question_id));
}

OutputSummary StudyEditor::write_outputs() {
  return state_->with_lock(true,
                           [&](const Study& study) { return write_study_outputs(study, state_->folder).outputs; });
}

}  // namespace egotrack
