#include "egotrack/exchange/formats.h"

#include "egotrack/exchange/mot.h"

namespace egotrack {

std::vector<PeopleInRecording> people_by_recording(std::span<const Analysis> analyses,
                                                   std::span<const Person> persons) {
  std::vector<PeopleInRecording> recordings;
  for (const Analysis& analysis : analyses) recordings.push_back({&analysis});
  for (const Person& person : persons) {
    if (person.thing) continue;
    for (const auto [recording, track] : person.tracks) {
      recordings[recording].tracks.push_back({person.number, &analyses[recording].tracks[track]});
    }
  }
  return recordings;
}

std::span<const ExportFormat> export_formats() {
  static constexpr ExportFormat formats[] = {
      {"mot", ".txt", write_mot},
  };
  return formats;
}

}  // namespace egotrack
