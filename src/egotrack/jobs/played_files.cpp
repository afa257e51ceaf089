#include "egotrack/jobs/played_files.h"

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/media/video.h"
#include "egotrack/people/timeline.h"
#include "egotrack/study/study_side_files.h"

namespace egotrack {
namespace {

// A camera's log may pace its frames even where it tells no date, and then they do not name it as their source.
bool plays_at_its_own_pace(const Recording& recording) {
  return recording.medium == Medium::time_lapse ||
         (recording.medium == Medium::video && !recording.camera.empty() &&
          (!recording.dated || std::ranges::count(recording.frames, TimeSource::log, &Frame::time_source) > 0));
}

std::vector<double> times_on_the_clock(const Recording& recording, const Timeline& timeline, FrameRange frames) {
  const double start_s = recording.frames[frames.begin].time_s;
  std::vector<double> times_s;
  for (int frame = frames.begin; frame < frames.end; ++frame)
    times_s.push_back(recording.frames[frame].time_s - start_s);
  times_s.push_back(times_s.back() + timeline.tally(frames.end - 1).timed_s);
  return times_s;
}

std::vector<double> times_in_the_file(const Recording& recording, const FilePart& part) {
  const std::filesystem::path file = recording.folder / part.file;
  std::vector<double> times_s = played_times_s(file);
  if (std::ssize(times_s) == part.frames.size() + 1) return times_s;
  throw Error(std::format("{} has changed since it was tracked. Run track on it again.", file.string()));
}

}  // namespace

std::vector<PlayedFile> played_files(const Study& study, RecordingId id) {
  const Recording recording = study.footage(id).recording;
  const Timeline timeline(recording);
  std::vector<PlayedFile> files;
  for (const FilePart& part : parts_of(recording)) {
    std::vector<double> times_s = played_times_of(study, id, part.frames.begin);
    if (std::ssize(times_s) != part.frames.size() + 1) {
      const bool stripped = part.file.empty();
      times_s = recording.medium == Medium::time_lapse && !stripped
                    ? times_in_the_file(recording, part)
                    : times_on_the_clock(recording, timeline, part.frames);
    }
    files.push_back({part, std::move(times_s)});
  }
  return files;
}

void keep_played_times(Study& study, RecordingId id, const Recording& recording) {
  if (!plays_at_its_own_pace(recording) || !recording.timed()) return;
  for (const FilePart& part : parts_of(recording))
    save_played_times(study, id, part.frames.begin, times_in_the_file(recording, part));
}

}  // namespace egotrack
