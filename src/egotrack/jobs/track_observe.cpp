#include "egotrack/jobs/track_observe.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/track_pictures.h"
#include "egotrack/media/photo_source.h"

namespace egotrack {
namespace {

// Frames whose numbers share a quotient by this are committed together. A kill loses about a second's work.
constexpr int kChunkFrames = 64;

struct Task {
  const Input* input = nullptr;
  int frame = 0;
  bool ends_chunk = false;
};

std::vector<Task> list_tasks(std::span<const FramesToObserve> work) {
  std::vector<Task> tasks;
  for (const auto& [input, frames] : work) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const bool ends_chunk = i + 1 == frames.size() || frames[i + 1] / kChunkFrames != frames[i] / kChunkFrames;
      tasks.push_back({input, frames[i], ends_chunk});
    }
  }
  return tasks;
}

std::optional<std::vector<Detection>> given_faces(const Task& task, const Picture& picture) {
  if (task.input->given_faces.empty()) return {};
  std::vector<Detection> faces = task.input->given_faces[task.frame];
  for (Detection& face : faces) face.box = intersection(face.box, picture.whole());
  std::erase_if(faces, [](const Detection& face) { return face.box.empty(); });
  return faces;
}

ObservedFrame observe_frame(const Task& task, const Observer& observer, bool embeds) {
  const Footage& footage = task.input->footage;
  const std::filesystem::path file = footage.recording.folder / footage.recording.frames[task.frame].file;
  ObservedFrame seen{.frame = task.frame, .embedded = embeds};
  Picture picture;
  try {
    picture = read_photo(file, observer.long_side());
  } catch (const Error& damage) {
    // An unplugged drive must not go down as a day of damaged photos.
    if (FileStamp::of(file) != footage.stamps[task.frame]) {
      throw Error(std::format("{} changed or vanished during the run. Run the command again.", file.string()));
    }
    seen.observation = {.condition = Condition::damaged, .damage = damage.what()};
    return seen;
  }
  seen.observation = observer.observe(picture, given_faces(task, picture));
  for (const Detection& face : seen.observation.faces) seen.face_pictures.push_back(face_jpeg(picture, face.box));
  return seen;
}

}  // namespace

void observe_frames(std::span<const FramesToObserve> work, const Observer& observer, bool embeds, Study& study,
                    const Progress& progress) {
  const std::vector<Task> tasks = list_tasks(work);
  std::size_t started = 0, done = 0;
  std::vector<ObservedFrame> chunk;

  const auto start = [&](tbb::flow_control& flow) {
    if (started == tasks.size()) flow.stop();
    return started++;
  };
  const auto observe = [&](std::size_t index) { return observe_frame(tasks[index], observer, embeds); };
  const auto keep = [&](ObservedFrame seen) {
    const Task& task = tasks[done++];
    chunk.push_back(std::move(seen));
    if (task.ends_chunk) study.save_observations(*task.input->id, std::exchange(chunk, {}));
    progress("Looking at photos", done, tasks.size());
  };
  // A finished frame holds no pixels, so many can wait, and the other threads work on while one waits for the disk.
  tbb::parallel_pipeline(kChunkFrames * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, start) &
                             tbb::make_filter<std::size_t, ObservedFrame>(tbb::filter_mode::parallel, observe) &
                             tbb::make_filter<ObservedFrame, void>(tbb::filter_mode::serial_in_order, keep));
}

}  // namespace egotrack
