#include "egotrack/jobs/link.h"

#include "egotrack/people/numbering.h"

namespace egotrack {

void link_study(Study& study) {
  if (study.linked()) return;
  const std::vector<Analysis> analyses = study.analyses(Vectors::faces);
  Linking linking = recognises_faces(from_stored(study.settings()).method) ? link_tracks(analyses, study.models()->kind)
                                                                           : keep_tracks_apart(analyses);
  int next_number = study.next_person_number();
  study.save_linking(carry_numbers_over(std::move(linking), analyses, study.past_sightings(), next_number));
}

}  // namespace egotrack
