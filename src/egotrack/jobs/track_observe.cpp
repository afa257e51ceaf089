#include "egotrack/jobs/track_observe.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/track_pictures.h"

namespace egotrack {
namespace {

// Photos whose numbers share a quotient by this are committed together. A kill loses about a second's work.
constexpr int kChunkPhotos = 64;

// One photo, or the frames of a video's chunk, which are observed in order.
struct Task {
  const Input* input = nullptr;
  FrameRange frames;
  bool ends_chunk = false;
  std::shared_ptr<const FrameSource> source;  // While it is in work. Empty if the file cannot be opened,
  std::string damage;                         // for this reason.
  std::vector<ObservedFrame> observed;

  const Recording& recording() const { return input->footage.recording; }
};

std::vector<Task> list_tasks(std::span<const FramesToObserve> work) {
  std::vector<Task> tasks;
  for (const auto& [input, frames] : work) {
    const bool video = input->footage.recording.medium == Medium::video;
    const int chunk = video ? video_chunk_frames(input->footage.recording) : kChunkPhotos;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const bool goes_on = video && i > 0 && !tasks.back().ends_chunk && tasks.back().frames.end == frames[i];
      if (!goes_on) tasks.push_back({input, {frames[i], frames[i]}});
      ++tasks.back().frames.end;
      tasks.back().ends_chunk = i + 1 == frames.size() || frames[i + 1] / chunk != frames[i] / chunk;
    }
  }
  return tasks;
}

// A recording is open only while it has tasks in work, as a card may hold hundreds of videos.
void open_source(Task& task, const Task& before) {
  if (task.input == before.input) {
    task.source = before.source;
    task.damage = before.damage;
    return;
  }
  try {
    task.source = open_frames(task.recording());
  } catch (const Error& damage) {
    task.damage =
        FailedFile::from_message(task.recording().folder / task.recording().frames[0].file, damage.what()).cause;
  }
}

std::optional<std::vector<Detection>> given_faces(const Input& input, int frame, const Picture& picture) {
  if (input.given_faces.empty()) return {};
  std::vector<Detection> faces = input.given_faces[frame];
  for (Detection& face : faces) face.box = intersection(face.box, picture.whole());
  std::erase_if(faces, [](const Detection& face) { return face.box.empty(); });
  return faces;
}

ObservedFrame damaged(int frame, const std::string& cause) {
  return {.frame = frame, .observation = {.condition = Condition::damaged, .damage = cause}, .embedded = true};
}

ObservedFrame observe_photo(const Task& task, const Observer& observer) {
  const int frame = task.frames.begin;
  Picture picture;
  try {
    picture = task.source->read(frame, observer.long_side());
  } catch (const Error& damage) {
    return damaged(frame, damage.what());
  }
  ObservedFrame seen{frame, observer.observe(picture, given_faces(*task.input, frame, picture)), observer.embeds()};
  for (const Detection& face : seen.observation.faces) seen.face_pictures.push_back(face_jpeg(picture, face.box));
  return seen;
}

// An unplugged drive must not go down as a day of damaged photos.
void check_still_there(const Footage& footage, int frame) {
  const std::filesystem::path file = footage.recording.folder / footage.recording.frames[frame].file;
  if (FileStamp::of(file) == footage.stamps[frame]) return;
  throw Error(std::format("{} changed or vanished during the run. Run the command again.", file.string()));
}

void observe_task(Task& task, const Observers& observers) {
  if (!task.source) {
    for (int frame = task.frames.begin; frame < task.frames.end; ++frame)
      task.observed.push_back(damaged(frame, task.damage));
  } else if (task.recording().medium == Medium::video) {
    task.observed = observers.videos->observe(task.recording(), *task.source, task.frames);
  } else {
    task.observed = {observe_photo(task, *observers.photos)};
  }
  const auto is_damaged = [](const ObservedFrame& seen) { return seen.observation.condition == Condition::damaged; };
  if (const auto first = std::ranges::find_if(task.observed, is_damaged); first != task.observed.end())
    check_still_there(task.input->footage, first->frame);
  task.source.reset();
}

}  // namespace

void observe_frames(std::span<const FramesToObserve> work, const Observers& observers, const KeepChunk& keep,
                    const Progress& progress) {
  std::vector<Task> tasks = list_tasks(work);  // The pipeline would not free what it holds when a step throws.
  std::size_t started = 0, done = 0, total = 0;
  for (const Task& task : tasks) total += task.frames.size();
  const char* stage = observers.videos ? "Looking at frames" : "Looking at photos";
  Task latest;
  std::vector<ObservedFrame> chunk;

  const auto start = [&](tbb::flow_control& flow) -> Task* {
    if (started == tasks.size()) {
      flow.stop();
      return nullptr;
    }
    Task& task = tasks[started++];
    open_source(task, latest);
    latest = task;
    return &task;
  };
  const auto observe = [&](Task* task) {
    observe_task(*task, observers);
    return task;
  };
  const auto finish = [&](Task* finished) {
    Task task = std::exchange(*finished, {});
    std::ranges::move(task.observed, std::back_inserter(chunk));
    if (task.ends_chunk) keep(*task.input, std::exchange(chunk, {}));
    progress(stage, done += task.frames.size(), total);
  };
  progress(stage, 0, total);
  // A finished task holds no pixels, so many can wait, and the other threads work on while one waits for the disk.
  tbb::parallel_pipeline(kChunkPhotos * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, Task*>(tbb::filter_mode::serial_in_order, start) &
                             tbb::make_filter<Task*, Task*>(tbb::filter_mode::parallel, observe) &
                             tbb::make_filter<Task*, void>(tbb::filter_mode::serial_in_order, finish));
}

}  // namespace egotrack
