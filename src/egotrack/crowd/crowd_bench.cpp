// crowd_bench MINUTES: tracks made observations of a busy street, with a companion who is looked at half of the time.

#include <sys/resource.h>

#include <ctime>
#include <format>
#include <iostream>
#include <set>

#include "egotrack/crowd/made_crowd.h"

int main(int count, char** arguments) try {
  using namespace egotrack::crowd;
  if (count != 2) {
    std::cerr << "Usage: crowd_bench MINUTES\n";
    return 2;
  }
  constexpr int kCrossingS = 6;  // Someone sets out each second, from each side in turn.
  const auto figures = [](double time_s) {
    std::vector<Figure> figures;
    for (int person = std::max<int>(time_s - kCrossingS, 0) + 1; person <= time_s; ++person) {
      const double share = (time_s - person) / kCrossingS;
      Figure figure = standing(person, (person % 2 == 0 ? share : 1 - share) * MadeVideo::kWidth - 40);
      figure.body.top = 30 * (person % 5);
      figures.push_back(person % 2 == 0 ? facing(figure) : figure);
    }
    if (std::fmod(time_s, 20) < 10) figures.push_back(facing({0, {440, 60, 160, 400}}));
    return figures;
  };
  const double length_s = 60 * std::strtod(arguments[1], nullptr);
  const MadeVideo video({length_s, figures});

  const std::clock_t start = std::clock();
  const std::vector<egotrack::Track> tracks = video.tracks();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::set<int> everyone, companion;
  for (const egotrack::Track& track : tracks) {
    everyone.insert(*track.identity);
    if (track.sightings[track.sightings.size() / 2].body.height > 350) companion.insert(*track.identity);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << std::format("{} frames, {} crops, {} persons of {}, the companion as {}: {:.1f} CPU s, {} MB\n",
                           video.observations.size(), video.crops, everyone.size(), length_s, companion.size(), seconds,
                           usage.ru_maxrss / 1024);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
