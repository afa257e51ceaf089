#include "egotrack/bags/second_look.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/bags/attire.h"
#include "egotrack/bags/photo_search.h"
#include "egotrack/media/pictures.h"
#include "egotrack/models/detection_steps.h"

namespace egotrack {
namespace {

constexpr float kHighestScore = 0.7F;  // Under the seed score.

struct Absentee {
  int track;
  double face_height;  // At their nearest sighting.
};

// By frame.
using Absentees = std::map<int, std::vector<Absentee>>;

Absentees find_absentees(std::span<const Observation> observations, std::span<const Event> events,
                         std::span<const Track> tracks) {
  constexpr int kNearPhotos = 2, kFewestSightings = 3;
  Absentees absentees;
  for (int track = 0; track < tracks.size(); ++track) {
    const auto& [event, sightings, confidence, identity] = tracks[track];
    if (sightings.size() < kFewestSightings) continue;
    const int begin = std::max(sightings.front().frame - kNearPhotos, events[event].begin);
    const int end = std::min(sightings.back().frame + kNearPhotos + 1, events[event].end);
    auto nearest = sightings.begin();
    for (int frame = begin; frame < end; ++frame) {
      const auto away = [&](auto sighting) { return std::abs(sighting->frame - frame); };
      if (nearest + 1 != sightings.end() && away(nearest + 1) < away(nearest)) ++nearest;
      if (away(nearest) == 0 || away(nearest) > kNearPhotos) continue;
      if (observations[frame].condition == Condition::usable)
        absentees[frame].push_back({track, face_height(nearest->face)});
    }
  }
  return absentees;
}

// Stretched to the full range, with its shadows lifted.
cv::Mat brightened(const cv::Mat& bgr) {
  cv::Mat levels;
  cv::normalize(bgr, levels, 0, 1, cv::NORM_MINMAX, CV_32F);
  cv::sqrt(levels, levels);
  levels.convertTo(levels, CV_8U, 255);
  return levels;
}

void add_face(Detection found, const Picture& picture, std::vector<Detection>& faces) {
  // Found where someone is expected, it is likelier a face than its score says.
  found.score = std::min(found.score + 0.1F, kHighestScore);
  const auto known =
      std::ranges::find_if(faces, [&](const Detection& face) { return iou(face.box, found.box) > kSameFaceIou; });
  if (known != faces.end()) {
    known->score = std::max(known->score, found.score);
    return;
  }
  found.attire = measure_attire(picture, found.box);
  faces.push_back(std::move(found));
}

// The detector misses faces that are blurred or in shadow. Made small, a face loses its blur and keeps its outline.
void detect_again(int frame, std::span<const Absentee> absentees, const FrameSource& frames,
                  const FaceDetector& detector, Observation& observation) {
  constexpr double kShownHeight = 28, kLeastShownHeight = 18;  // Of the face, in the pixels that the detector gets.
  constexpr double kSizesInOneLook = 1.4;
  constexpr int kLargestSide = 320;
  std::vector<double> heights;
  for (const Absentee& absentee : absentees) heights.push_back(absentee.face_height);
  std::ranges::sort(heights);
  const int full_side = std::max(observation.width, observation.height);
  const auto side_for = [&](double height) { return std::min<int>(full_side * kShownHeight / height, kLargestSide); };

  const Picture picture = frames.read(frame, side_for(heights.front()));
  double last_height = 0;
  for (const double height : heights) {
    if (height < kSizesInOneLook * last_height || height * kLargestSide / full_side < kLeastShownHeight) continue;
    last_height = height;
    const double scale = static_cast<double>(side_for(height)) / full_side;
    const Box whole = Box::whole(observation.width, observation.height);
    const cv::Size size(std::max(cvRound(whole.width * scale), 1), std::max(cvRound(whole.height * scale), 1));
    for (Detection& found : detector.detect({brightened(cut_out(picture, whole, size)), picture.full_size})) {
      add_face(std::move(found), picture, observation.faces);
    }
  }
}

// The surest few sightings of a track, as seeds for deep matching.
std::vector<Portrait> cut_portraits(const Track& track, const FrameSource& frames) {
  constexpr int kPortraits = 3;
  std::vector<Sighting> surest(std::min<int>(track.sightings.size(), kPortraits));
  std::ranges::partial_sort_copy(track.sightings, surest, std::greater{}, &Sighting::confidence, &Sighting::confidence);
  std::vector<Portrait> portraits;
  portraits.reserve(surest.size());
  for (const Sighting& seen : surest)
    portraits.push_back(cut_portrait(frames.read(seen.frame, kSearchedSide), seen.face));
  return portraits;
}

// Clutter fits one portrait here and another there. A place that most of them choose is a candidate.
void match_deeply(std::span<const Portrait> portraits, const Picture& picture, const DeepMatcher& matcher,
                  Observation& observation) {
  constexpr float kClutterScore = 0.4F;
  std::vector<const Portrait*> asking;
  for (const Portrait& portrait : portraits) asking.push_back(&portrait);
  const auto findings = search_photo(picture, observation.faces, asking, matcher, {});
  for (const Finding& finding : findings) {
    float score = 0;
    for (const Finding& other : findings) {
      if (iou(finding.elsewhere, other.elsewhere) > 0.5) score += other.elsewhere_score / findings.size();
    }
    if (score >= kClutterScore) return add_face({finding.elsewhere, score}, picture, observation.faces);
  }
}

}  // namespace

std::map<int, Observation> look_again(std::span<const Observation> observations, std::span<const Event> events,
                                      std::span<const Track> tracks, const FrameSource& frames,
                                      const FaceDetector& detector, const Means& means, const Progress& progress) {
  const Absentees absentees = find_absentees(observations, events, tracks);
  const auto matcher = make_deep_matcher(Device::cpu);  // These batches are too small to gain from a GPU.
  std::vector<std::vector<Portrait>> portraits(means.match_deeply ? tracks.size() : 0);
  tbb::parallel_for<int>(0, portraits.size(),
                         [&](int track) { portraits[track] = cut_portraits(tracks[track], frames); });
  std::mutex reporting;
  std::size_t done = 0;
  std::map<int, Observation> changed;
  tbb::parallel_for_each(absentees, [&](const auto& photo) {
    const auto& [frame, missing] = photo;
    Observation seen = observations[frame];
    if (means.detect_again) detect_again(frame, missing, frames, detector, seen);
    if (means.match_deeply) {
      const Picture picture = frames.read(frame, kSearchedSide);
      for (const Absentee& absentee : missing) match_deeply(portraits[absentee.track], picture, *matcher, seen);
    }
    const std::scoped_lock lock(reporting);
    if (!std::ranges::equal(seen.faces, observations[frame].faces, {}, &Detection::score, &Detection::score))
      changed[frame] = std::move(seen);
    progress("Looking again", ++done, absentees.size());
  });
  return changed;
}

}  // namespace egotrack
