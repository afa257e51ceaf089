#include "egotrack/jobs/observe_video.h"

#include <algorithm>
#include <cmath>

#include "egotrack/bags/attire.h"
#include "egotrack/core/errors.h"
#include "egotrack/crowd/crop_chooser.h"
#include "egotrack/events/scene.h"
#include "egotrack/jobs/track_pictures.h"
#include "egotrack/motion/camera_motion.h"
#include "egotrack/output/shown_photos.h"

namespace egotrack {
namespace {

using crowd::CropChooser;

constexpr double kLooksPerS = 10;
// Where bodies are followed, faces are sought less often while none is in view. While one is, a slow video has too few
// frames to share out the cost of both detectors, and bodies are sought less often.
constexpr double kIdleFaceLooksPerS = 2;
constexpr double kSparedBodyLooksPerS = 5;
constexpr double kPhotosPerS = 1, kIdlePhotosPerS = 0.1;  // For the report, with and without anyone in view.
constexpr int kDecodedSide = 960;
// What the body detector is shown. It finds more in more pixels, which a video can afford if most frames are skipped.
constexpr double kBodyPixels = 130'000;
constexpr double kMostBodyPixels = 172'000;
constexpr double kSureScore = 0.7;

bool has_clear(const std::vector<Detection>& detections) {
  return std::ranges::any_of(detections, [](const Detection& one) { return one.score >= kSureScore; });
}

double frames_per_s(const Recording& recording) {
  const double length_s = recording.frames.back().time_s - recording.frames.front().time_s;
  return length_s > 0 ? (recording.frames.size() - 1) / length_s : 1;
}

bool is_slow(const Recording& recording) { return frames_per_s(recording) < 2 * kLooksPerS; }

int body_side(const Recording& recording, cv::Size size) {
  constexpr int kGrid = 32;
  const double pixels = is_slow(recording) ? kBodyPixels : kMostBodyPixels;
  const double shape = std::max(size.aspectRatio(), 1 / size.aspectRatio());
  return kGrid * std::lround(std::sqrt(pixels * shape) / kGrid);
}

}  // namespace

// What one frame of a chunk leaves to the next.
class VideoObserver::Pass {
 public:
  Pass(const VideoObserver& networks, const Recording& recording, const FrameSource& frames, int first)
      : networks_(networks), recording_(recording), frames_(frames), first_(first) {
    if (Observation unused; first > 0) read(first - 1, unused);
  }

  ObservedFrame observe(int frame) {
    ObservedFrame seen{.frame = frame, .observation = {.faces_sought = false}, .embedded = true};
    Observation& observation = seen.observation;
    const std::optional<Picture> small = read(frame, observation);
    if (!small) return seen;
    if (is_due(frame, 1)) observation.scene = describe_scene(small->bgr);

    Picture picture;
    if (frame == first_ || is_due(frame, kLooksPerS)) {
      picture = frames_.read(frame, kDecodedSide);
      detect(frame, picture, observation);
      usable_ = has_clear(observation.faces) || has_clear(observation.bodies) || is_usable(small->bgr);
    }
    if (!usable_) {
      observation.condition = Condition::unusable;
      observation.faces.clear();
      observation.bodies.clear();
    }
    embed(picture, seen);
    const bool anyone = has_clear(observation.faces) || has_clear(observation.bodies);
    if (!picture.bgr.empty() && is_due(frame, anyone ? kPhotosPerS : kIdlePhotosPerS)) {
      seen.photo = photo_jpeg(picture, kShownPhotoSide);
    }
    return seen;
  }

 private:
  // Whether this is the first frame of one of a second's `rate` parts.
  bool is_due(int frame, double rate) const {
    constexpr double kRoundingS = 0.005;  // Timestamps are often in whole milliseconds.
    const auto part = [&](int i) {
      return std::floor((recording_.frames[i].time_s - recording_.frames[0].time_s + kRoundingS) * rate);
    };
    return frame == 0 || part(frame) != part(frame - 1);
  }

  // Fills in the size and the motion, or the damage.
  std::optional<Picture> read(int frame, Observation& observation) {
    Picture small;
    try {
      small = frames_.read(frame, kMotionLongSide);
    } catch (const Error& damage) {
      observation.condition = Condition::damaged;
      observation.damage = damage.what();
      return {};
    }
    observation.width = small.full_size.width;
    observation.height = small.full_size.height;
    MotionPicture now(small);
    if (before_) observation.motion = camera_motion(*before_, now);
    before_ = std::move(now);
    return small;
  }

  void detect(int frame, const Picture& picture, Observation& observation) {
    const bool spares_bodies = face_in_view_ && is_slow(recording_) && !is_due(frame, kSparedBodyLooksPerS);
    observation.bodies_sought = networks_.body_detector_ && (frame == first_ || !spares_bodies);
    observation.faces_sought = !networks_.body_detector_ || face_in_view_ || is_due(frame, kIdleFaceLooksPerS);
    if (observation.bodies_sought)
      observation.bodies = networks_.body_detector_->detect(picture, body_side(recording_, picture.full_size));
    if (!observation.faces_sought) return;
    observation.faces = networks_.face_detector_->detect(frames_.read(frame, networks_.face_detector_->long_side()));
    face_in_view_ = false;
    for (int i = 0; i < std::ssize(observation.faces); ++i)
      face_in_view_ |= crowd::crop_worth(observation, crowd::kFace, i) >= kSureScore;
  }

  void embed(const Picture& picture, ObservedFrame& seen) {
    Observation& observation = seen.observation;
    const double time_s = recording_.frames[seen.frame].time_s;
    seen.face_pictures.resize(observation.faces.size());
    for (const auto [index, shown] : face_crops_.add(observation, time_s)) {
      Detection& face = observation.faces[index];
      networks_.face_embedder_->embed(picture, face);
      face.attire = measure_attire(picture, face.box, face.landmarks);
      if (shown) seen.face_pictures[index] = face_jpeg(picture, face.box);
    }
    seen.body_pictures.resize(observation.bodies.size());
    for (const auto [index, shown] : body_crops_.add(observation, time_s)) {
      networks_.body_embedder_->embed(picture, observation.bodies[index]);
      if (shown) seen.body_pictures[index] = body_jpeg(picture, observation.bodies[index].box);
    }
  }

  const VideoObserver& networks_;
  const Recording& recording_;
  const FrameSource& frames_;
  int first_;
  std::optional<MotionPicture> before_;
  CropChooser face_crops_{crowd::kFace}, body_crops_{crowd::kBody};
  bool usable_ = true, face_in_view_ = true;
};

// Each chunk starts with a seek and embeds everyone afresh, so it must not be short.
int video_chunk_frames(const Recording& recording) {
  constexpr double kChunkS = 15, kFewest = 64, kMost = 1024;
  return std::lround(std::clamp(kChunkS * frames_per_s(recording), kFewest, kMost));
}

VideoObserver::VideoObserver(const ModelSet& models, Device device)
    : face_detector_(load_face_detector(models, device)), face_embedder_(load_face_embedder(models, device)) {
  if (!models.finds_bodies()) return;
  body_detector_.emplace(models, device);
  body_embedder_.emplace(models, device);
}

std::vector<ObservedFrame> VideoObserver::observe(const Recording& recording, const FrameSource& frames,
                                                  FrameRange chunk) const {
  Pass pass(*this, recording, frames, chunk.begin);
  std::vector<ObservedFrame> observed;
  observed.reserve(chunk.size());
  for (int frame = chunk.begin; frame < chunk.end; ++frame) observed.push_back(pass.observe(frame));
  return observed;
}

}  // namespace egotrack
