// The CPU time to read the gaze in an eye tracker's folder. bench/gaze.py makes such folders.
#include <ctime>
#include <format>
#include <iostream>

#include "egotrack/media/pupil_gaze.h"

int main(int count, char** words) try {
  if (count != 2) throw egotrack::UsageError("usage: gaze_bench FOLDER");
  const std::clock_t start = std::clock();
  const auto samples = egotrack::pupil::read_gaze_samples(egotrack::pupil::Folder(words[1]), {1600, 1200});
  std::cout << std::format("{} samples in {:.2f} s\n", samples.size(), 1.0 * (std::clock() - start) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
