#include "egotrack/jobs/failures.h"

#include <algorithm>
#include <format>
#include <span>

#include "egotrack/output/wording.h"

namespace egotrack {

void Failures::add(const Failures& more) {
  failed.insert(failed.end(), more.failed.begin(), more.failed.end());
  partial.insert(partial.end(), more.partial.begin(), more.partial.end());
}

std::string Failures::line() const {
  const std::size_t count = failed.size() + partial.size();
  if (count == 0) return "";
  const auto& [file, cause] = failed.empty() ? partial.front() : failed.front();
  return std::format("All else is done, but {} not be read in full. {}{}: {}",
                     counted(count, "file could", "files could"), count > 1 ? "The first is " : "", file, cause);
}

Failures failures_in(const Analysis& analysis) {
  const Recording& recording = analysis.recording;
  const std::vector<Frame>& frames = recording.frames;
  Failures failures;
  for (std::size_t begin = 0, end = 0; begin < frames.size(); begin = end) {
    while (end < frames.size() && frames[end].file == frames[begin].file) ++end;
    const auto of_file = std::span(analysis.observations).subspan(begin, end - begin);
    const auto damaged = std::ranges::count(of_file, Condition::damaged, &Observation::condition);
    const bool breaks_off = recording.truncated && end == frames.size();
    if (damaged == 0 && !breaks_off) continue;

    const std::string file = recording.folder / frames[begin].file;
    if (damaged == std::ssize(of_file)) {
      failures.failed.push_back(FailedFile::from_message(file, of_file.front().damage));
    } else {
      failures.partial.push_back(
          {file, (breaks_off ? std::format("it breaks off after {}", counted(of_file.size(), "frame"))
                             : std::format("{} of its {} frames cannot be decoded", damaged, of_file.size())) +
                     "; copy it from the camera again"});
    }
  }
  return failures;
}

}  // namespace egotrack
