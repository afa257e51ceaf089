#include "egotrack/jobs/render.h"

#include <algorithm>
#include <format>
#include <opencv2/core.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/core/video_parts.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/media/video.h"
#include "egotrack/output/render_overlay.h"
#include "egotrack/output/wording.h"
#include "egotrack/study/study.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr int kPhotoLongSide = 1280;

// All that is drawn from. It outlasts the open study, which can then be edited while the video is written.
struct Scene {
  Footage footage;
  std::vector<Observation> observations;
  std::vector<std::vector<Marked>> people;  // In each frame, in full-size pixels.
  std::map<int, std::string> names;
};

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::weakly_canonical(fs::absolute(a) / "", absent) == fs::weakly_canonical(b / "", absent) ||
         fs::equivalent(a, b, absent);
}

// Where a recording lies: its folder or its one photo, or each file of its video.
std::vector<fs::path> whereabouts_of(const Study& study, const RecordingEntry& entry) {
  if (!is_video(entry.source)) return {entry.source};
  const Recording recording = study.footage(entry.id).recording;
  std::vector<fs::path> files;
  for (const FilePart& part : parts_of(recording)) files.push_back(recording.folder / part.file);
  return files;
}

bool lies_at(const Study& study, const RecordingEntry& entry, const fs::path& path) {
  return std::ranges::any_of(whereabouts_of(study, entry),
                             [&](const fs::path& place) { return same_file(path, place); });
}

RecordingId chosen_recording(const Study& study, const RenderRequest& request) {
  const std::vector<RecordingEntry> entries = study.recordings();
  if (request.recording.empty() && entries.size() == 1) return entries[0].id;
  const auto by_path = [&](const RecordingEntry& entry) { return lies_at(study, entry, request.recording); };
  const auto by_name = [&](const RecordingEntry& entry) { return entry.name == request.recording; };
  const auto by_file = [&](const RecordingEntry& entry) {
    return std::ranges::any_of(whereabouts_of(study, entry),
                               [&](const fs::path& place) { return place.filename() == request.recording; });
  };
  // An eye tracker's recording is known by its folder.
  const auto by_folder = [&](const RecordingEntry& entry) {
    return is_video(entry.source) && same_file(request.recording, entry.source.parent_path());
  };
  if (!request.recording.empty()) {
    if (const auto entry = std::ranges::find_if(entries, by_path); entry != entries.end()) return entry->id;
    if (const auto entry = std::ranges::find_if(entries, by_name); entry != entries.end()) return entry->id;
    if (std::ranges::count_if(entries, by_file) == 1) return std::ranges::find_if(entries, by_file)->id;
    if (std::ranges::count_if(entries, by_folder) == 1) return std::ranges::find_if(entries, by_folder)->id;
  }
  std::string names;
  for (const RecordingEntry& entry : entries) names += (names.empty() ? "" : ", ") + entry.name;
  throw UsageError(std::format(
      "{} has {}. Name one of these after the study: {}.", request.study.string(),
      request.recording.empty() ? counted(entries.size(), "recording") : "no recording called " + request.recording,
      names));
}

void mark(Scene& scene, const Person& person, const Track& track, ShownBoxes boxes) {
  for (const Sighting& sighting : track.sightings) {
    const Marked marked{person.number, boxes == ShownBoxes::body ? Box{} : sighting.face,
                        boxes == ShownBoxes::face ? Box{} : sighting.body};
    if (marked.face.empty() && marked.body.empty()) continue;
    scene.people[sighting.frame].push_back(marked);
    if (!scene.names.contains(person.number))
      scene.names[person.number] = person.name.empty() ? std::format("Person {}", person.number) : person.name;
  }
}

Scene load_scene(const RenderRequest& request) {
  const Study study = Study::open_to_read(request.study);
  for (const RecordingEntry& entry : study.recordings())
    if (lies_at(study, entry, request.output))
      throw UsageError(std::format("{} is footage of the study, which is never overwritten. Give another name to -o.",
                                   request.output.string()));
  const RecordingId id = chosen_recording(study, request);
  const std::vector<RecordingId> tracked = study.tracked_recordings();
  const int index = std::ranges::find(tracked, id) - tracked.begin();
  Scene scene{.footage = study.footage(id)};
  if (index == tracked.size())
    throw Error(std::format("{} is not tracked yet. Run track on it first.", scene.footage.source.string()));

  Analysis analysis = std::move(study.analyses()[index]);
  scene.observations = std::move(analysis.observations);
  scene.people.resize(scene.observations.size());
  for (const Person& person : study.linking().persons)
    for (const TrackRef& track : person.tracks)
      if (!person.thing && track.recording == index) mark(scene, person, analysis.tracks[track.track], request.boxes);
  return scene;
}

// The boxes belong to the files that were tracked.
void check_unchanged(const Footage& footage, int frame) {
  const fs::path file = footage.recording.folder / footage.recording.frames[frame].file;
  const FileStamp now = FileStamp::of(file);
  if (now.bytes == footage.stamps[frame].bytes) return;
  throw Error(std::format("{} {}. Run track on the footage as it is now.", file.string(),
                          now.bytes < 0 ? "is no longer there" : "has changed since it was tracked"));
}

std::vector<Marked> placed(std::vector<Marked> people, const std::function<Box(const Box&)>& place) {
  for (Marked& marked : people) marked = {marked.person, place(marked.face), place(marked.body)};
  return people;
}

WrittenVideo render_video(const Scene& scene, const RenderRequest& request, const Progress& progress) {
  if (request.photos_per_s) throw UsageError("--rate is for photo-streams: a video keeps its own pace. Leave it out.");
  for (const FilePart& part : parts_of(scene.footage.recording)) check_unchanged(scene.footage, part.frames.begin);
  RewriteOptions options{.sound = request.sound};
  for (int frame = 0; frame < scene.observations.size(); ++frame)
    if (scene.observations[frame].condition == Condition::excluded) options.left_out.push_back({frame, frame + 1});

  Overlay overlay(scene.names);
  const auto draw = [&](VideoFrame& frame) {
    const auto in_luma = [&](const Box& box) { return frame.in_luma(box); };
    const Box pixel = frame.in_luma(Box::whole(1, 1));
    overlay.draw(frame.planes, placed(scene.people.at(frame.number), in_luma), pixel.height / pixel.width);
  };
  return rewrite_video(scene.footage.recording, request.output, draw, options, progress);
}

// The shape that most photos have.
cv::Size canvas_for(const Scene& scene, std::span<const int> shown) {
  std::map<std::pair<int, int>, int> photos;
  for (const int frame : shown) ++photos[{scene.observations[frame].width, scene.observations[frame].height}];
  const auto [width, height] =
      std::ranges::max_element(photos, {}, [](const auto& size) { return size.second; })->first;
  const double scale = std::min(1.0 * kPhotoLongSide / std::max(width, height), 1.0);
  return {2 * cvCeil(width * scale / 2), 2 * cvCeil(height * scale / 2)};
}

std::string caption_of(const Recording& recording, int frame) {
  if (!recording.timed()) return recording.frames[frame].file;
  const double time_s = recording.frames[frame].time_s;
  return (recording.dated ? iso_date(time_s) + ' ' : "") + time_of_day(time_s, Precision::second);
}

Picture read_named(const FrameSource& photos, const Recording& recording, int frame) {
  try {
    return photos.read(frame, kPhotoLongSide);
  } catch (const Error& error) {
    throw Error(std::format("{}: {}", (recording.folder / recording.frames[frame].file).string(), error.what()));
  }
}

WrittenVideo render_photos(const Scene& scene, const RenderRequest& request, const Progress& progress) {
  const Recording& recording = scene.footage.recording;
  std::vector<int> shown;
  for (int frame = 0; frame < scene.observations.size(); ++frame) {
    const Condition condition = scene.observations[frame].condition;
    if (condition == Condition::excluded || condition == Condition::damaged) continue;
    check_unchanged(scene.footage, frame);
    shown.push_back(frame);
  }
  if (shown.empty())
    throw Error(
        std::format("Every photo of {} is excluded or damaged, so there is no video to write.", recording.name));

  const cv::Size canvas = canvas_for(scene, shown);
  const auto photos = open_frames(recording);
  Overlay overlay(scene.names);
  const auto draw = [&](int place) {
    const int frame = shown[place];
    const Picture photo = read_named(*photos, recording, frame);
    const double scale =
        std::min(1.0 * canvas.width / photo.full_size.width, 1.0 * canvas.height / photo.full_size.height);
    const cv::Size size(std::max(cvRound(photo.full_size.width * scale), 1),
                        std::max(cvRound(photo.full_size.height * scale), 1));
    const cv::Rect area(cv::Point(canvas - size) / 2, size);
    cv::Mat bgr = cv::Mat::zeros(canvas, CV_8UC3);
    resized(photo.bgr, size).copyTo(bgr(area));

    const auto on_canvas = [&](const Box& box) {
      return Box{area.x + box.left * scale, area.y + box.top * scale, box.width * scale, box.height * scale};
    };
    Planes planes = to_planes(bgr);
    Overlay::caption(planes, caption_of(recording, frame));
    overlay.draw(planes, placed(scene.people[frame], on_canvas));
    return planes;
  };
  return write_video(request.output, shown.size(), request.photos_per_s.value_or(kDefaultPhotosPerS), draw, progress);
}

}  // namespace

Rendered render(const RenderRequest& request, const Progress& progress) {
  if (request.photos_per_s && !(*request.photos_per_s >= 0.1 && *request.photos_per_s <= 60))
    throw UsageError(std::format("--rate must be from 0.1 to 60 photos a second, got {}.", *request.photos_per_s));
  check_video_name(request.output);
  cv::setNumThreads(0);  // oneTBB is the one pool.
  const Scene scene = load_scene(request);
  const Recording& recording = scene.footage.recording;
  Rendered rendered{recording.name, static_cast<int>(scene.names.size()),
                    recording.medium == Medium::photos ? render_photos(scene, request, progress)
                                                       : render_video(scene, request, progress)};
  const auto count = [&](Condition condition) {
    return std::ranges::count(scene.observations, condition, &Observation::condition);
  };
  if (const int excluded = count(Condition::excluded))
    rendered.video.notices.push_back(
        std::format("Left out, as the study excludes them: {}.", counted(excluded, "frame")));
  if (const int damaged = count(Condition::damaged); damaged > 0 && recording.medium == Medium::photos)
    rendered.video.notices.push_back(std::format("Left out: {}.", counted(damaged, "damaged photo")));
  return rendered;
}

}  // namespace egotrack
