#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "egotrack/people/encounters.h"
#include "egotrack/people/relinking.h"

namespace egotrack {

// Who is who in a study, as its user corrects it. It knows nothing of files or the database.
class Corrections {
 public:
  // As a study keeps it.
  struct Stored {
    std::vector<Analysis> analyses;  // With the linking's cuts made.
    Linking linking;
    std::vector<Decision> decisions;
    int next_number = 1;
    LinkOptions link_options;
    EncounterOptions encounter_options;
  };
  using Keep = std::function<void(const Decision&, const Linking&)>;

  explicit Corrections(Stored stored);

  std::span<const Analysis> analyses() const { return now_.analyses; }
  const Linking& linking() const { return now_.linking; }
  const std::vector<Decision>& decisions() const { return now_.decisions; }
  const Lessons& lessons() const { return lessons_; }
  const LinkOptions& link_options() const { return now_.link_options; }
  const std::vector<Presence>& presences() const { return presences_; }  // One for each person.

  // These two throw UsageError if there is no such person, or more than one.
  const Person& person(int number) const;
  const Person& person_called(std::string_view number_or_name) const;

  // Makes a decision of the edit, links again and has `keep` store both. If the edit is wrong (UsageError) or `keep`
  // throws, nothing has changed.
  void apply(Edit edit, const Keep& keep);

 private:
  void find_presences();

  Stored now_;
  Lessons lessons_;
  std::vector<Timeline> timelines_;
  std::vector<Presence> presences_;
};

// The decision that an edit stands for. Throws UsageError, with the way out, if there is none. The lists of the edit's
// part must be sorted.
Decision decision_for(const Edit& edit, const Corrections& study);

}  // namespace egotrack
