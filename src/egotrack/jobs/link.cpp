#include "egotrack/jobs/link.h"

#include "egotrack/jobs/erase.h"
#include "egotrack/people/cuts.h"
#include "egotrack/people/relinking.h"
#include "egotrack/study/study_erasures.h"

namespace egotrack {

namespace {

// Nothing if it has found someone who was to be forgotten, and whose places are now known.
std::optional<Linking> link_without_forgotten(Study& study) {
  erase_forgotten(study);
  if (is_stripped(study)) return study.linking();
  std::vector<Analysis> analyses = study.analyses(Vectors::faces);
  mend_cuts(analyses, study.cuts());
  const std::vector<Decision> decisions = study.decisions();
  const Lessons lessons = learn_from(decisions, analyses);
  int next_number = study.next_person_number();
  Linking linking =
      link_under(decisions, lessons, analyses, link_options_of(study), study.past_sightings(), next_number);
  if (recognise_forgotten(study, analyses, linking)) return {};
  return linking;
}

}  // namespace

LinkOptions link_options_of(const Study& study) {
  const TrackSettings settings = from_stored(study.settings());
  return {.models = study.models()->kind,
          .recognise = recognises_faces(settings.method) && settings.link == LinkScope::study};
}

void link_study(Study& study) {
  while (!study.linked()) {
    if (const std::optional<Linking> linking = link_without_forgotten(study)) study.save_linking(*linking);
  }
}

}  // namespace egotrack
