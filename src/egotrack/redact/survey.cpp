#include "egotrack/redact/survey.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/media/pictures.h"
#include "egotrack/media/video_source.h"
#include "egotrack/media/whole_photo.h"
#include "egotrack/motion/camera_motion.h"

namespace egotrack::redaction {
namespace {

constexpr std::string_view kStage = "Looking for faces";

// Enough of a picture to tell whether the next shows the same scene.
using Glimpse = cv::Matx<uchar, 8, 8>;

Glimpse glimpse_of(const cv::Mat& bgr) {
  cv::Mat small;
  cv::resize(bgr, small, {Glimpse::cols, Glimpse::rows}, 0, 0, cv::INTER_AREA);
  cv::cvtColor(small, small, cv::COLOR_BGR2GRAY);
  return small;
}

// In grey levels.
double change(const Glimpse& a, const Glimpse& b) { return cv::norm(a, b, cv::NORM_L1) / std::size(a.val); }

// Runs `read` on a frame that may be damaged.
template <typename Read>
void attempt(Moment& moment, const Read& read) {
  try {
    if (moment.condition == Condition::usable) read();
  } catch (const Error& error) {
    moment.condition = Condition::damaged;
    moment.damage = error.what();
  }
}

// Where the photo next to it surely shows a face, the best clue of that size is enough, even if it is only a hint.
void trust_expected_hints(Moment& photo, const Moment& neighbour) {
  for (const Clue& face : neighbour.clues) {
    if (face.part != Part::face || !face.sure()) continue;
    Clue* best = nullptr;
    for (Clue& clue : photo.clues) {
      const bool expected = std::abs(std::log(clue.box.side() / face.box.side())) < 0.4 &&
                            distance(clue.box.centre(), face.box.centre()) < 2.5 * face.box.side();
      if (expected && (!best || clue.margin > best->margin)) best = &clue;
    }
    if (best) best->margin = std::max(best->margin, 0.0F);
  }
}

// A burst, or frames saved from a video, is covered through time as a video is. Its clock often says nothing.
void relate_photos(const Recording& recording, std::span<const Glimpse> glimpses, std::span<Moment> photos) {
  constexpr double kBurstStepS = 0.25, kFarStepS = 60, kLongestBurstPauseS = 2, kLongestPauseS = 120, kSameScene = 12;
  for (std::size_t i = 1; i < photos.size(); ++i) {
    const double pause_s = recording.frames[i].time_s - recording.frames[i - 1].time_s;
    const bool burst = pause_s <= kLongestBurstPauseS && photos[i].size == photos[i - 1].size &&
                       change(glimpses[i], glimpses[i - 1]) < kSameScene;
    photos[i].time_s = photos[i - 1].time_s + (burst ? kBurstStepS : kFarStepS);
    if (pause_s > kLongestPauseS) continue;
    trust_expected_hints(photos[i], photos[i - 1]);
    trust_expected_hints(photos[i - 1], photos[i]);
  }
}

void survey_stills(const Recording& recording, const ClueFinder& finder, std::span<Moment> photos,
                   const Progress& progress) {
  const auto lapse = recording.medium == Medium::photos ? nullptr : open_frames(recording);
  std::vector<Glimpse> glimpses(photos.size());
  std::mutex reporting;
  std::size_t done = 0;
  tbb::parallel_for<int>(0, photos.size(), [&](int frame) {
    Moment& photo = photos[frame];
    attempt(photo, [&] {
      // The very pixels that will be copied, so that a mask cannot land on a picture that is turned another way.
      const Frame& taken = recording.frames[frame];
      const Picture picture =
          lapse ? lapse->read(frame, std::numeric_limits<int>::max())
                : turned_picture(read_whole_photo(recording.folder / taken.file).picture(), taken.turn);
      photo.size = picture.full_size;
      photo.still = true;
      photo.clues = finder.search_photo(picture);
      glimpses[frame] = glimpse_of(picture.bgr);
    });
    const std::scoped_lock lock(reporting);
    progress(kStage, ++done, photos.size());
  });
  relate_photos(recording, glimpses, photos);
}

// Reads a video in order, and decides which views each frame gets.
class VideoReader {
 public:
  struct Work {
    std::vector<Look> looks;
    Picture small, small_before;  // For the camera's motion. The second is empty after a break.
  };

  VideoReader(const Recording& recording, const ClueFinder& finder)
      : frames_(recording), views_(finder.video_views(frames_.full_size())), due_s_(views_.size()) {}

  // A frame after a cut, or at either end of what is kept, gets every view: a shot may be over before their turn.
  Work read(int frame, std::span<const Moment> moments) {
    constexpr double kCut = 25, kSlackS = 0.005;
    const auto is_usable = [&](int at) {
      return 0 <= at && at < moments.size() && moments[at].condition == Condition::usable;
    };
    Work work{.small = frames_.read(frame, kMotionLongSide)};
    if (is_usable(frame - 1)) work.small_before = small_before_;
    small_before_ = work.small;
    const Glimpse glimpse = glimpse_of(work.small.bgr);
    const bool cut = change(glimpse, std::exchange(glimpse_before_, glimpse)) > kCut;
    const bool all = cut || !is_usable(frame - 1) || !is_usable(frame + 1);

    const double now_s = moments[frame].time_s;
    for (std::size_t i = 0; i < views_.size(); ++i) {
      if (!all && now_s + kSlackS < due_s_[i]) continue;
      work.looks.push_back({views_[i], frames_.read(frame, views_[i].long_side)});
      due_s_[i] = now_s + views_[i].period_s;
    }
    return work;
  }

 private:
  VideoSource frames_;
  std::vector<View> views_;
  std::vector<double> due_s_;
  Picture small_before_;
  Glimpse glimpse_before_;
};

// Only the calling thread decodes, as any other would have to start from a key frame.
void survey_video(const Recording& recording, const ClueFinder& finder, std::span<Moment> moments,
                  const Progress& progress) {
  const int count = moments.size(), batch_size = 6 * tbb::this_task_arena::max_concurrency();
  for (int frame = 0; frame < count; ++frame)
    moments[frame].time_s = recording.frames[frame].time_s - recording.frames[0].time_s;
  VideoReader reader(recording, finder);
  for (int first = 0; first < count; first += batch_size) {
    std::vector<VideoReader::Work> batch(std::min(batch_size, count - first));
    for (int i = 0; i < batch.size(); ++i)
      attempt(moments[first + i], [&] { batch[i] = reader.read(first + i, moments); });
    tbb::parallel_for<int>(0, batch.size(), [&](int i) {
      Moment& moment = moments[first + i];
      if (moment.condition != Condition::usable) return;
      const auto& [looks, small, small_before] = batch[i];
      moment.size = small.full_size;
      moment.clues = finder.search_frame(looks);
      if (!small_before.bgr.empty()) moment.motion = camera_motion(MotionPicture(small_before), MotionPicture(small));
    });
    progress(kStage, first + batch.size(), count);
  }
}

}  // namespace

std::vector<Moment> survey(const Recording& recording, const std::vector<bool>& excluded, const ClueFinder& finder,
                           const Progress& progress) {
  std::vector<Moment> moments(recording.frames.size());
  for (std::size_t frame = 0; frame < moments.size(); ++frame) {
    if (excluded[frame]) moments[frame].condition = Condition::excluded;
  }
  (recording.medium == Medium::video ? survey_video : survey_stills)(recording, finder, moments, progress);
  return moments;
}

}  // namespace egotrack::redaction
