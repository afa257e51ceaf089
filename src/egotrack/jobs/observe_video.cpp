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
// Where bodies are followed, each detector looks less often while it finds nothing.
constexpr double kIdleFaceLooksPerS = 2, kFewestBodyLooksPerS = 5;
// While a body is in view. With fewer looks the boxes are worse, and more people are mixed up.
constexpr double kBodyLooksPerFrame = 2.0 / 3, kNeededBodyLooksPerS = 7;
// The waits between photos for the report: for someone new, and with and without anyone in view.
constexpr double kNewcomerPhotoS = 0.15, kPhotoS = 0.99, kIdlePhotoS = 10;
constexpr int kDecodedSide = 960;
// What the body detector is shown. It finds more in more pixels, which a video can afford if most frames are skipped.
constexpr double kBodyPixels = 130'000;
constexpr double kMostBodyPixels = 172'000;
constexpr double kFaintBodyScore = 0.3, kSureScore = 0.7;

bool any_reaches(const std::vector<Detection>& detections, double score) {
  return std::ranges::any_of(detections, [&](const Detection& one) { return one.score >= score; });
}

bool has_anyone(const Observation& observation) {
  return any_reaches(observation.faces, kSureScore) || any_reaches(observation.bodies, kSureScore);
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
    if (begins_part(frame, 1)) observation.scene = describe_scene(small->bgr);

    seek_bodies(frame, observation);
    seek_faces(frame, observation);
    // A dark picture is of use if someone is found in it, which a look for faces alone may not tell.
    const bool telling = networks_.body_detector_ ? observation.bodies_sought : observation.faces_sought;
    usable_ = has_anyone(observation) || (telling ? is_usable(small->bgr) : usable_);
    if (!usable_) {
      observation.condition = Condition::unusable;
      observation.faces.clear();
      observation.bodies.clear();
    }
    const bool newcomer = embed(seen);
    if ((telling || newcomer) && wants_photo(seen, newcomer)) seen.photo = photo_jpeg(*small, kShownPhotoSide);
    return seen;
  }

 private:
  // Whether this is the first frame of one of a second's `rate` parts.
  bool begins_part(int frame, double rate) const {
    constexpr double kRoundingS = 0.005;  // Timestamps are often in whole milliseconds.
    const auto part = [&](int i) {
      return std::floor((recording_.frames[i].time_s - recording_.frames[0].time_s + kRoundingS) * rate);
    };
    return frame == 0 || part(frame) != part(frame - 1);
  }

  bool is_due(int frame, double looks_per_s) const { return frame == first_ || begins_part(frame, looks_per_s); }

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

  // A slow video has too few frames to share out the cost of both detectors, and a face comes first.
  double body_looks_per_s() const {
    if (!body_in_view_ || (face_in_view_ && is_slow(recording_))) return kFewestBodyLooksPerS;
    return std::clamp(kBodyLooksPerFrame * frames_per_s(recording_), kNeededBodyLooksPerS, kLooksPerS);
  }

  double face_looks_per_s() const {
    return face_in_view_ || !networks_.body_detector_ ? kLooksPerS : kIdleFaceLooksPerS;
  }

  void seek_bodies(int frame, Observation& observation) {
    observation.bodies_sought = networks_.body_detector_ && is_due(frame, body_looks_per_s());
    if (!observation.bodies_sought) return;
    const Picture picture = frames_.read(frame, kDecodedSide);
    observation.bodies = networks_.body_detector_->detect(picture, body_side(recording_, picture.full_size));
    body_in_view_ = any_reaches(observation.bodies, kFaintBodyScore);
  }

  void seek_faces(int frame, Observation& observation) {
    observation.faces_sought = is_due(frame, face_looks_per_s());
    if (!observation.faces_sought) return;
    observation.faces = networks_.face_detector_->detect(frames_.read(frame, networks_.face_detector_->long_side()));
    face_in_view_ = false;
    for (int i = 0; i < std::ssize(observation.faces); ++i)
      face_in_view_ |= crowd::crop_worth(observation, crowd::kFace, i) >= kSureScore;
  }

  // Tells whether any crop was the first of its tracklet.
  bool embed(ObservedFrame& seen) {
    Observation& observation = seen.observation;
    const double time_s = recording_.frames[seen.frame].time_s;
    const auto faces = face_crops_.add(observation, time_s), bodies = body_crops_.add(observation, time_s);
    seen.face_pictures.resize(observation.faces.size());
    seen.body_pictures.resize(observation.bodies.size());
    if (faces.empty() && bodies.empty()) return false;

    const Picture picture = frames_.read(seen.frame, kDecodedSide);
    for (const CropChooser::Crop& crop : faces) {
      Detection& face = observation.faces[crop.index];
      networks_.face_embedder_->embed(picture, face);
      face.attire = measure_attire(picture, face.box, face.landmarks);
      if (crop.shown) seen.face_pictures[crop.index] = face_jpeg(picture, face.box);
    }
    for (const CropChooser::Crop& crop : bodies) {
      Detection& body = observation.bodies[crop.index];
      networks_.body_embedder_->embed(picture, body);
      if (crop.shown) seen.body_pictures[crop.index] = body_jpeg(picture, body.box);
    }
    const auto has_first = [](const auto& crops) { return std::ranges::any_of(crops, &CropChooser::Crop::first); };
    return has_first(faces) || has_first(bodies);
  }

  // Everyone needs a photo for the report, and to fetch one later means decoding from the key frame before it. A
  // newcomer has been in view for a moment already, so a photo of that moment will do.
  bool wants_photo(const ObservedFrame& seen, bool newcomer) {
    const double time_s = recording_.frames[seen.frame].time_s;
    const double wait_s = newcomer ? kNewcomerPhotoS : has_anyone(seen.observation) ? kPhotoS : kIdlePhotoS;
    if (time_s - photo_s_ < wait_s) return false;
    photo_s_ = time_s;
    return true;
  }

  const VideoObserver& networks_;
  const Recording& recording_;
  const FrameSource& frames_;
  int first_;
  std::optional<MotionPicture> before_;
  CropChooser face_crops_{crowd::kFace}, body_crops_{crowd::kBody};
  double photo_s_ = -HUGE_VAL;
  bool usable_ = true, face_in_view_ = true, body_in_view_ = true;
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
