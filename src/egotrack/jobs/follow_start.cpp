#include "egotrack/jobs/follow_start.h"

#include <algorithm>
#include <format>
#include <opencv2/core.hpp>

#include "egotrack/bags/mean_face.h"
#include "egotrack/core/errors.h"
#include "egotrack/jobs/follow_words.h"
#include "egotrack/jobs/subject_photo.h"
#include "egotrack/media/undamaged.h"
#include "egotrack/models/body_detector.h"
#include "egotrack/models/body_embedder.h"
#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_embedder.h"
#include "egotrack/people/targets.h"

namespace egotrack {
namespace {

constexpr double kLeastSide = 2;  // Pixels.
constexpr int kSearchedSide = 960;
constexpr double kTallestFace = 1.6;     // Height to width.
constexpr double kFigureInFaces = 4;     // A photo that shows more of someone than this shows their body.
constexpr double kTellingFaceSide = 32;  // Pixels. Smaller faces look alike, and clothes say more.
constexpr double kLookEveryS = 0.5, kNearMomentS = 1;

// Cosines with the photo. The best of a whole video's faces is a stranger's far more often than one pair's is, so it
// takes more than kSamePersonCosine.
struct Bar {
  double enough, sure;
};
constexpr Bar kFaceBar{0.5, 0.7}, kClothesBar{0.8, 0.92};

std::vector<Detection> clear(std::vector<Detection> detections) {
  std::erase_if(detections, [](const Detection& one) { return one.score < FaceDetector::kClearScore; });
  return detections;
}

bool has_one_on(std::span<const Detection> detections, const Box& box, double overlap) {
  return std::ranges::any_of(detections, [&](const Detection& one) { return iou(one.box, box) >= overlap; });
}

std::optional<Detection> body_under(const Box& face, std::span<const Detection> bodies) {
  const auto fit = [&](const Detection& body) { return fit_to_target({.body = body.box}, {.face = face}); };
  const auto best = std::ranges::max_element(bodies, {}, fit);
  return best != bodies.end() && fit(*best) >= kLeastTargetFit ? std::optional(*best) : std::nullopt;
}

std::vector<int> frames_to_search(const FollowRequest& request, const Recording& recording) {
  const double moment_s = recording.frames[frame_at(request, recording)].time_s;
  std::vector<int> frames;
  for (int frame = 0; frame < std::ssize(recording.frames); ++frame) {
    const double time_s = recording.frames[frame].time_s;
    if (request.at_s && std::abs(time_s - moment_s) > kNearMomentS) continue;
    if (frames.empty() || time_s - recording.frames[frames.back()].time_s >= kLookEveryS) frames.push_back(frame);
  }
  return frames;
}

struct Resemblance {
  int frame = 0;
  Box box;
  double similarity = -1;
};

// Looks through a video for a face or a body like one in a photo.
struct Search {
  const FrameSource& frames;
  std::vector<int> chosen;
  const Progress& progress;

  // The best, or the first that is sure.
  template <typename Detector, typename Embedder>
  Resemblance for_one_like(Detection wanted, const Picture& photo, const Detector& detector, const Embedder& embedder,
                           Bar bar) const {
    embedder.embed(photo, wanted);
    Resemblance best;
    for (std::size_t done = 0; done < chosen.size() && best.similarity < bar.sure; ++done) {
      progress("Looking for the person in the photo", done, chosen.size());
      const std::optional<Picture> picture = undamaged(frames, chosen[done], kSearchedSide);
      if (!picture) continue;
      for (Detection& seen : clear(detector.detect(*picture))) {
        embedder.embed(*picture, seen);
        const double similarity = dot(seen.embedding, wanted.embedding);
        if (similarity > best.similarity) best = {chosen[done], seen.box, similarity};
      }
    }
    return best;
  }
};

}  // namespace

int frame_at(const FollowRequest& request, const Recording& recording) {
  const std::vector<Frame>& frames = recording.frames;
  // The moment counts from the chapter that was named.
  const auto named = std::ranges::find(frames, request.video.filename().string(), &Frame::file);
  const auto first = named == frames.end() ? frames.begin() : named;
  const double length_s = frames.back().time_s - first->time_s, at_s = request.at_s.value_or(0);
  const double last_frame_s = length_s / std::max<int>(frames.end() - first - 1, 1);
  if (!(at_s >= 0 && at_s <= length_s + 1.5 * last_frame_s)) {
    throw UsageError(std::format("--at {} is past the end of {}, which lasts {}. Give a time from its start.",
                                 moment_text(at_s), request.video.string(), moment_text(length_s + last_frame_s)));
  }
  const auto distance_s = [&](const Frame& frame) { return std::abs(frame.time_s - first->time_s - at_s); };
  return std::ranges::min_element(frames, {}, distance_s) - frames.begin();
}

Box box_within(const Box& box, cv::Size picture) {
  const Box within = intersection(box, Box::whole(picture.width, picture.height));
  if (within.width >= kLeastSide && within.height >= kLeastSide) return within;
  const bool small = !(box.width >= kLeastSide && box.height >= kLeastSide);
  throw UsageError(std::format(
      "--box {} {}. Give its left, top, width and height in pixels of the upright picture, which is {}x{}.",
      box_text(box), small ? std::format("is not {} pixels wide and high", kLeastSide) : "lies outside the picture",
      picture.width, picture.height));
}

Start start_from_box(const Box& box, int frame, const FrameSource& frames, const ModelSet& models) {
  constexpr double kFaceInHead = 0.25, kSameBody = 0.5;  // IoU.
  const Picture picture = frames.read(frame, kSearchedSide);
  const std::vector<Detection> faces = clear(load_face_detector(models)->detect(picture));
  const auto is_its_head = [&](const Detection& face) {
    return fit_to_target({.face = face.box}, {.body = box}) >= kLeastTargetFit;
  };
  const auto looks_like_a_body = [&] {
    return box.height > kTallestFace * box.width || std::ranges::any_of(faces, is_its_head) ||
           (models.finds_bodies() && has_one_on(clear(BodyDetector(models).detect(picture)), box, kSameBody));
  };
  Start start{{.frame = frame}};
  (has_one_on(faces, box, kFaceInHead) || !looks_like_a_body() ? start.sighting.face : start.sighting.body) = box;
  return start;
}

Start start_from_photo(const FollowRequest& request, const Recording& recording, const FrameSource& frames,
                       const ModelSet& models, const Progress& progress) {
  const SubjectPhoto like("--like", request.like, kSearchedSide);
  const Picture& photo = like.picture();
  const auto face_detector = load_face_detector(models);
  const auto body_detector = models.finds_bodies() ? std::optional<BodyDetector>(models) : std::nullopt;
  const auto bodies_in = [&](const Picture& picture) {
    return body_detector ? clear(body_detector->detect(picture)) : std::vector<Detection>();
  };
  const std::optional<Detection> face = like.subject_among(clear(face_detector->detect(photo)));
  std::optional<Detection> body = face ? body_under(face->box, bodies_in(photo)) : like.subject_among(bodies_in(photo));
  if (face && body && body->box.height < kFigureInFaces * face->box.height) body.reset();
  if (!face && !body) {
    throw Error(std::format("--like {}: {}. Use another photo, or point the person out with --box.",
                            request.like.string(),
                            body_detector ? "nobody can be made out in it"
                                          : "it shows no clear face, and these models know people by nothing else"));
  }

  const Search search{frames, frames_to_search(request, recording), progress};
  if (face && (!body || face->box.side() >= kTellingFaceSide)) {
    const auto [frame, box, similarity] =
        search.for_one_like(*face, photo, *face_detector, *load_face_embedder(models), kFaceBar);
    if (similarity >= kFaceBar.enough) {
      const auto figure = body ? body_under(box, bodies_in(frames.read(frame, kSearchedSide))) : std::nullopt;
      return {figure ? Sighting{.frame = frame, .body = figure->box} : Sighting{frame, box}, similarity};
    }
  }
  if (body) {
    const auto [frame, box, similarity] =
        search.for_one_like(*body, photo, *body_detector, BodyEmbedder(models), kClothesBar);
    if (similarity >= kClothesBar.enough) return {{.frame = frame, .body = box}, similarity};
  }
  throw Error(std::format("Nobody in {}{} looks enough like the person in {}. Use another photo, or --box and --at.",
                          request.video.string(), request.at_s ? " at " + moment_text(*request.at_s) : "",
                          request.like.string()));
}

}  // namespace egotrack
