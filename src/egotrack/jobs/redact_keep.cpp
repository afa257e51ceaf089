#include "egotrack/jobs/redact_keep.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <format>
#include <opencv2/core.hpp>

#include "egotrack/bags/face_tracking.h"
#include "egotrack/core/errors.h"
#include "egotrack/events/events.h"
#include "egotrack/jobs/subject_photo.h"
#include "egotrack/media/card.h"
#include "egotrack/models/detection_steps.h"

namespace egotrack::redaction {
namespace {

namespace fs = std::filesystem;

// Every photo, and a few frames of each second of a video, with both ends of each readable stretch.
std::vector<int> frames_to_examine(std::span<const Moment> moments) {
  constexpr double kPeriodS = 0.24;
  const auto is_usable = [&](int at) {
    return 0 <= at && at < moments.size() && moments[at].condition == Condition::usable;
  };
  std::vector<int> frames;
  for (int frame = 0; frame < moments.size(); ++frame) {
    if (is_usable(frame) && (moments[frame].still || !is_usable(frame - 1) || !is_usable(frame + 1) ||
                             moments[frame].time_s - moments[frames.back()].time_s >= kPeriodS))
      frames.push_back(frame);
  }
  return frames;
}

// Some of a recording's frames, numbered anew.
class ChosenFrames : public FrameSource {
 public:
  ChosenFrames(const Recording& recording, std::span<const int> chosen)
      : all_(open_frames(recording)), chosen_(chosen) {}

  Picture read(int frame, int long_side) const override { return all_->read(chosen_[frame], long_side); }

 private:
  std::unique_ptr<FrameSource> all_;
  std::span<const int> chosen_;
};

}  // namespace

Recogniser::Recogniser(const ModelSet& models)
    : observer_(models, Method::faces, Device::cpu),
      means_(default_means(models)),
      // The bundled embedder finds strangers more alike.
      least_cosine_(models.kind == ModelSet::Kind::bundled ? 0.5 : 0.4) {}

MeanFace Recogniser::read_portrait(const fs::path& file) const {
  constexpr float kLeastScore = 0.5F;
  const SubjectPhoto photo("--keep", file, observer_.long_side());
  std::vector<Detection> faces = observer_.detector().detect(photo.picture());
  std::erase_if(faces, [](const Detection& face) { return face.score < kLeastScore; });
  std::optional<Detection> subject = photo.subject_among(std::move(faces));
  if (!subject) throw Error(std::format("--keep {}: no clear face is in it. Use another photo.", file.string()));
  subject->score = 1;  // The user vouches for it.
  const Detection face = observer_.observe(photo.picture(), std::vector{*subject}).faces.at(0);
  return {.direction = face.embedding, .best_quality = face.quality};
}

std::vector<MeanFace> Recogniser::read_portraits(const fs::path& path) const {
  const Card card = read_card(path);
  std::vector<MeanFace> faces;
  for (const CardFile& file : card.files) {
    if (file.role == Role::photo) faces.push_back(read_portrait(card.folder / file.path));
  }
  if (faces.empty()) throw Error(std::format("--keep {}: is no photo. Give a photo or a name.", path.string()));
  return faces;
}

// What only the search for clues has found joins in as weak faces, or no track could ever spare it.
Observation Recogniser::observe(const Picture& picture, const Moment& moment) const {
  constexpr float kHighestScore = 0.59F;  // Without landmarks, they are not worth embedding.
  std::vector<Detection> faces = observer_.detector().detect(picture);
  for (const Clue& clue : moment.clues) {
    const Box box = intersection(clue.box, picture.whole());
    if (clue.part != Part::face || clue.margin < 0 || clue.score < FaceDetector::kWeakestScore || box.empty()) continue;
    const auto same = std::ranges::find_if(faces, [&](const auto& face) { return iou(face.box, box) > kSameFaceIou; });
    Detection& face = same != faces.end() ? *same : faces.emplace_back(box);
    face.score = std::max(face.score, std::min(clue.score, kHighestScore));
  }
  return observer_.observe(picture, std::move(faces));
}

KeptPeople Recogniser::find(const Portraits& portraits, const Recording& recording, std::span<const Moment> moments,
                            const Progress& progress) const {
  const std::vector<int> examined = frames_to_examine(moments);
  if (examined.empty()) return {};
  const ChosenFrames frames(recording, examined);
  const bool photos = recording.medium == Medium::photos;
  const int count = examined.size(), batch_size = 8 * tbb::this_task_arena::max_concurrency();
  std::vector<Observation> observations(count);
  for (int first = 0; first < count; first += batch_size) {
    // A video is decoded on one thread, in order.
    std::vector<Picture> pictures(std::min(batch_size, count - first));
    for (int i = 0; !photos && i < pictures.size(); ++i) pictures[i] = frames.read(first + i, observer_.long_side());
    tbb::parallel_for<int>(0, pictures.size(), [&](int i) {
      if (photos) pictures[i] = frames.read(first + i, observer_.long_side());
      observations[first + i] = observe(pictures[i], moments[examined[first + i]]);
    });
    progress("Recognising", first + pictures.size(), count);
  }

  Recording sampled{.dated = recording.dated};
  for (const int frame : examined) sampled.frames.push_back(recording.frames[frame]);
  const Means means = photos ? means_ : Means{.detect_again = false};  // A second look would jump about in a video.
  const std::vector<Track> tracks = track_faces(observations, find_events(sampled, observations), frames,
                                                observer_.detector(), face_options(), means, progress)
                                        .tracks;
  KeptPeople found, kept;
  for (const auto& [who, face] : portraits)
    add_kept_faces(recognise(face, tracks, observations, least_cosine_), tracks, observations, found[who]);
  for (auto& [who, faces] : found) {
    for (int i = 0; i < count; ++i) kept[who][examined[i]] = std::move(faces[i]);
  }
  return kept;
}

}  // namespace egotrack::redaction
