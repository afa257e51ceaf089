// Tracks a folder of photos or a video, and prints each encounter.
#include <egotrack/api/commands.h>
#include <egotrack/api/study.h>

#include <iostream>

namespace api = egotrack::api;

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "Usage: who_was_there FOOTAGE STUDY\n";
    return 2;
  }
  const api::Outcome outcome = api::track({.inputs = {argv[1]}, .study = argv[2]});
  for (const auto& [file, cause] : outcome.failed) std::cerr << file << ": " << cause << '\n';

  const api::Study study = api::read_study(argv[2]);
  for (const api::Person& person : study.people) {
    for (const api::Encounter& encounter : person.encounters) {
      const egotrack::Recording& recording = study.recordings[encounter.recording];
      std::cout << person.kind << ' ' << person.number << " is seen " << encounter.sightings.size() << " times from "
                << recording.frames[encounter.frames.begin].file << " on\n";
    }
  }
  return outcome.failed.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
