#include "egotrack/jobs/link.h"

#include "egotrack/people/cuts.h"
#include "egotrack/people/relinking.h"

namespace egotrack {

LinkOptions link_options_of(const Study& study) {
  return {.models = study.models()->kind, .recognise = recognises_faces(from_stored(study.settings()).method)};
}

void link_study(Study& study) {
  if (study.linked()) return;
  std::vector<Analysis> analyses = study.analyses(Vectors::faces);
  mend_cuts(analyses, study.cuts());
  const std::vector<Decision> decisions = study.decisions();
  const Lessons lessons = learn_from(decisions, analyses);
  int next_number = study.next_person_number();
  study.save_linking(
      link_under(decisions, lessons, analyses, link_options_of(study), study.past_sightings(), next_number));
}

}  // namespace egotrack
