// R-clustering beside its two parts, for bench/events.py. Both commands print CSV.
//   events_bench variants FOLDER       the events that each method and setting finds
//   events_bench repeat FOLDER COUNT   the number of events and the CPU time, with the photos repeated to COUNT

#include <ctime>
#include <format>
#include <iostream>
#include <opencv2/core/utility.hpp>

#include "egotrack/events/adwin.h"
#include "egotrack/events/clustering.h"
#include "egotrack/events/events.h"
#include "egotrack/events/scene.h"
#include "egotrack/media/photo_source.h"
#include "egotrack/media/photo_stream.h"

namespace egotrack {
namespace {

double cpu_ms() { return 1000.0 * std::clock() / CLOCKS_PER_SEC; }

struct Described {
  std::vector<Observation> observations;
  double ms_per_photo = 0;
};

Described describe(const Recording& recording) {
  const PhotoSource source(recording);
  Described described;
  for (int frame = 0; frame < recording.frames.size(); ++frame) {
    const cv::Mat bgr = source.read(frame, 640).bgr;
    const double start = cpu_ms();
    described.observations.push_back(
        {.condition = is_usable(bgr) ? Condition::usable : Condition::unusable, .scene = describe_scene(bgr)});
    described.ms_per_photo += (cpu_ms() - start) / recording.frames.size();
  }
  return described;
}

void print_variants(const Recording& recording) {
  const std::vector<Observation> observations = describe(recording).observations;
  std::vector<Scene> descriptors;
  descriptors.reserve(observations.size());
  for (const Observation& observation : observations) descriptors.emplace_back(observation.scene);
  const Scenes scenes(descriptors);

  std::cout << "variant,first_photo,last_photo\n";
  const auto print = [&](const std::string& variant, const std::vector<Event>& events) {
    for (const Event event : events)
      std::cout << std::format("{},{},{}\n", variant, recording.frames[event.begin].file,
                               recording.frames[event.end - 1].file);
  };
  for (const double smoothness : {0.07, 0.09, 0.11, 0.14, 0.18})
    print(std::format("R-clustering at smoothness {}", smoothness),
          find_events(recording, observations, {.smoothness = smoothness}));
  for (const double cut : {0.45, 0.6, 0.8})
    print(std::format("Clustering alone at cut {}", cut),
          ranges_between(cluster_boundaries(scenes, cut), scenes.size()));
  for (const double delta : {0.03, 0.1, 0.3})
    print(std::format("ADWIN alone at delta {}", delta),
          ranges_between(adwin_boundaries(scenes, delta), scenes.size()));
}

void print_repeated(const Recording& recording, int count) {
  const Described described = describe(recording);
  std::vector<Observation> observations(count);
  for (int frame = 0; frame < count; ++frame)
    observations[frame] = described.observations[frame % described.observations.size()];
  const Recording repeated{.frames = std::vector<Frame>(count)};
  const double start = cpu_ms();
  const std::size_t events = find_events(repeated, observations).size();
  std::cout << std::format("events,cut_ms,describe_ms_per_photo\n{},{:.1f},{:.2f}\n", events, cpu_ms() - start,
                           described.ms_per_photo);
}

}  // namespace
}  // namespace egotrack

int main(int argc, char** argv) try {
  cv::setNumThreads(1);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 2 && arguments[0] == "variants") {
    egotrack::print_variants(egotrack::scan_photo_stream(arguments[1]));
  } else if (arguments.size() == 3 && arguments[0] == "repeat") {
    egotrack::print_repeated(egotrack::scan_photo_stream(arguments[1]), std::stoi(arguments[2]));
  } else {
    throw std::invalid_argument("usage: events_bench variants FOLDER, or events_bench repeat FOLDER COUNT");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
