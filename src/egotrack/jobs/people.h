#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "egotrack/core/errors.h"
#include "egotrack/output/outputs.h"
#include "egotrack/people/edit.h"
#include "egotrack/people/linking.h"
#include "egotrack/people/looking.h"

namespace egotrack {

class Study;

// A finished study, kept in memory to be corrected. It locks the database only during a call, so other commands can use
// the study in between. It is for one thread at a time. What it returns by reference lasts until revision() changes.
// A call that throws has changed nothing: UsageError for a wrong request, and Error if the study is in use, unfinished
// or cannot be written.
class StudyEditor {
 public:
  // A command that makes one edit and ends holds the lock throughout, and so never meets a StaleEdit.
  enum class Locking { during_calls, throughout };

  explicit StudyEditor(const std::filesystem::path& folder, Locking locking = Locking::during_calls);
  ~StudyEditor();

  // Loads the study again if another command has changed it, and says whether one had. Otherwise it is cheap.
  bool refresh();
  // Rises with each edit and each loading. A page that was made at another revision holds stale TrackRefs.
  std::int64_t revision() const;

  // These read memory alone.
  std::span<const Analysis> analyses() const;  // What the user split off is a track of its own.
  const Linking& linking() const;
  const std::vector<Presence>& presences() const;  // One for each person.
  std::vector<DecisionEntry> decisions() const;    // The oldest first.
  const std::vector<Question>& questions() const;  // The most valuable first.
  int person_called(std::string_view number_or_name) const;
  const Person& person(int number) const;

  // Whom the wearer looked at. The first call at each revision reads the study's gaze.
  const Looking& looking() const;

  // Refreshes, then lends all that pages are made from, pictures included. Writers wait until `use` returns.
  void read(const std::function<void(const Results&)>& use);
  // These lend the database alone, and load nothing. What is written must change no track, person or decision.
  void read_study(const std::function<void(const Study&)>& use);
  void with_study(const std::function<void(Study&)>& use);

  // Each keeps one decision and links the study again. If another command has changed the study since the last
  // refresh, the edit's numbers may mean something else, so it refreshes and throws StaleEdit.
  DecisionEntry apply(const Edit& edit);
  DecisionEntry answer(std::string_view question_id, bool yes);

  // Edits leave the tables and the report as they were, because those take longer than the edit. This rewrites them.
  OutputSummary write_outputs();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The person's part of what a user names as in sightings.csv: each word is [RECORDING:]LIST, where a list such as
// 3,5-9 counts from 1. The recording can be left out for someone who is in only one. Throws UsageError.
Part part_named(const Person& person, std::span<const Analysis> analyses, std::span<const std::string> tracks,
                std::span<const std::string> frames);

class StaleEdit : public Error {
 public:
  using Error::Error;
};

}  // namespace egotrack
