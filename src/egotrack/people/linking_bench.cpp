// Times the linking of made-up tracks: 300 people over 10,000 tracks, and a tenth of that.

#include <chrono>
#include <ctime>
#include <format>
#include <iostream>

#include "egotrack/bags/made_faces.h"
#include "egotrack/people/linking.h"

namespace egotrack {
namespace {

// Days of 50 events, each of five photos of two people. A few people are met often, and most seldom.
std::vector<Analysis> made_study(int people, int tracks) {
  constexpr int kEvents = 50, kPhotos = 5;
  MadeFaces faces;
  std::mt19937 random(1);
  std::vector<Analysis> days(tracks / (2 * kEvents));
  int met = 0;
  for (Analysis& day : days) {
    day.recording = {.dated = false, .frames = std::vector<Frame>(kEvents * kPhotos)};
    day.observations.resize(kEvents * kPhotos);
    for (int event = 0; event < kEvents; ++event) {
      const int regular = random() % 5, other = 5 + met++ % (people - 5);
      for (const int person : {regular, other}) {
        const std::vector<float> look = faces.of(person);
        Track& track = day.tracks.emplace_back(event);
        for (int frame = event * kPhotos; frame < (event + 1) * kPhotos; ++frame) {
          track.sightings.push_back({.frame = frame, .detection = day.observations[frame].faces.size()});
          day.observations[frame].faces.push_back({.score = 0.9F, .embedding = look, .quality = 0.8F});
        }
      }
    }
  }
  return days;
}

void time_linking(int people, int tracks) {
  const std::vector<Analysis> study = made_study(people, tracks);
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  const Linking linking = link_tracks(study, ModelSet::Kind::standard);
  std::cout << std::format("| {} | {} | {} | {:.2f} | {:.2f} |\n", people, tracks, linking.persons.size(),
                           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                           static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC);
}

}  // namespace
}  // namespace egotrack

int main() try {
  std::cout << "| People | Tracks | Persons found | Wall s | CPU s |\n|---|---|---|---|---|\n";
  egotrack::time_linking(30, 1000);
  egotrack::time_linking(300, 10000);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
