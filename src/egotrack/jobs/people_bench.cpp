// Times each kind of edit in a made-up study of 30,000 photos and 300 people: people_bench NEW_FOLDER

#include <ctime>
#include <iostream>

#include "egotrack/jobs/made_study.h"
#include "egotrack/jobs/people.h"

namespace egotrack {
namespace {

void timed(const char* step, const std::function<void()>& run) {
  const std::clock_t start = std::clock();
  run();
  std::cout << std::format("| {} | {:.1f} |\n", step, 1000.0 * (std::clock() - start) / CLOCKS_PER_SEC);
}

void time_edits(const std::filesystem::path& folder) {
  using enum DecisionKind;
  make_study(folder, 30, 50, 300);
  std::optional<StudyEditor> study;
  std::cout << "| Step | CPU ms |\n|---|---|\n";
  timed("Load", [&] { study.emplace(folder); });
  timed("See that nothing has changed", [&] { study->refresh(); });
  timed("Name a regular", [&] { study->apply({.kind = name, .person = 1, .text = "Anna"}); });
  timed("Merge two regulars", [&] { study->apply({.kind = merge, .person = 1, .others = {3}}); });
  timed("Undo that", [&] { study->apply({.kind = undo}); });
  timed("Split a sighting off a regular",
        [&] { study->apply({.kind = split, .person = 1, .part = {{}, {{{0, 0}, 3}}}}); });
  timed("Rank the questions", [&] { study->questions(); });
  for (int person = 100; person < 300; ++person)
    study->apply({.kind = name, .person = person, .text = std::to_string(person)});
  timed("Name someone, after 200 more decisions", [&] { study->apply({.kind = name, .person = 2, .text = "Ben"}); });
  timed("Load, after those", [&] { study.emplace(folder); });
  timed("Write the tables and the report", [&] { study->write_outputs(); });
}

}  // namespace
}  // namespace egotrack

int main(int argc, char** argv) try {
  if (argc != 2 || std::filesystem::exists(argv[1])) throw egotrack::UsageError("Usage: people_bench NEW_FOLDER");
  egotrack::time_edits(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
