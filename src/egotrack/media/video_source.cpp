#include "egotrack/media/video_source.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <climits>
#include <format>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "egotrack/core/errors.h"
#include "egotrack/media/video_decoder.h"

namespace egotrack {
namespace {

constexpr int kNear = 16;             // Frames. A step of at most this many continues a run, either way.
constexpr int kPlacesPerThread = 2;   // So that a look elsewhere does not lose a thread its place.
constexpr double kKeptBytes = 192e6;  // For falling order, of all threads together.

// A decoder, with the frames that it passed on its way to the last one asked for if the order is falling.
class Reader {
 public:
  explicit Reader(const VideoIndex& index) : index_(index) {}

  int distance_to(int frame, cv::Size size) const {
    if (find_kept(frame, size)) return 0;
    return decoder_ ? decoder_->distance_to(frame) : INT_MAX;
  }

  bool is_falling_to(int frame) const { return frame < asked_ && asked_ - frame <= kNear; }

  // Calls `use` with the planes, which may be stored or already upright, and with their shape.
  cv::Mat read(int frame, cv::Size size, const auto& use) {
    if (!decoder_) decoder_.emplace(index_);
    if (is_falling_to(frame) && distance_to(frame, size) > 0) keep_up_to(frame, size);
    asked_ = frame;
    if (const Planes* kept = find_kept(frame, size)) return use(*kept, VideoShape{});
    if (decoder_->distance_to(frame) > 0) kept_.clear();
    const std::optional<Planes> stored = decoder_->decode(frame);
    if (!stored) throw Error("the frame cannot be decoded; copy the video from the camera again");
    return use(*stored, index_.shape);
  }

  std::thread::id user;  // The thread that read last.
  bool busy = false;

 private:
  const Planes* find_kept(int frame, cv::Size size) const {
    const auto kept = kept_.find(frame);
    return kept != kept_.end() && kept->second.luma.size() == size ? &kept->second : nullptr;
  }

  void keep_up_to(int frame, cv::Size size) {
    const int room = kKeptBytes / tbb::this_task_arena::max_concurrency() / (1.5 * size.area());
    const int first = std::max(index_.start_for(frame).frame, frame - room);
    kept_.clear();
    for (int passed = first; passed <= frame; ++passed)
      if (const std::optional<Planes> stored = decoder_->decode(passed))
        kept_[passed] = upright(*stored, index_.shape, size).clone();
  }

  const VideoIndex& index_;
  std::optional<VideoDecoder> decoder_;  // Opened at the first read, when the other threads need not wait for it.
  std::map<int, Planes> kept_;
  int asked_ = -1;
};

}  // namespace

class VideoSource::Readers {
 public:
  explicit Readers(const std::filesystem::path& file) : index(index_video(file)) {}

  cv::Mat read(int frame, int long_side, const auto& convert) {
    if (frame < 0 || frame >= index.frame_count())
      throw Error(std::format("the video has only {} frames; it may have changed", index.frame_count()));
    const cv::Size size = size_for(long_side);
    const auto release = [&](Reader* reader) {
      const std::scoped_lock lock(mutex_);
      reader->busy = false;
    };
    const std::unique_ptr<Reader, decltype(release)> reader(take(frame, size), release);
    return reader->read(frame, size,
                        [&](const Planes& planes, const VideoShape& shape) { return convert(planes, shape, size); });
  }

  const VideoIndex index;

 private:
  cv::Size size_for(int long_side) const {
    const cv::Size full = index.shape.full_size();
    const double scale = std::min(1.0 * long_side / std::max(full.width, full.height), 1.0);
    return {std::max(cvRound(full.width * scale), 1), std::max(cvRound(full.height * scale), 1)};
  }

  // A reader that is in a run of frames near this one; or else a new one; or else the one this thread used longest ago.
  // Another thread's reader is taken only to continue its run, as when a pipeline's stage moves between threads.
  Reader* take(int frame, cv::Size size) {
    const std::scoped_lock lock(mutex_);
    const std::thread::id thread = std::this_thread::get_id();
    const int fresh_distance = frame - index.start_for(frame).frame + 2;
    auto best = readers_.end(), oldest = readers_.end();
    int best_distance = fresh_distance + 1, own = 0;
    for (auto reader = readers_.begin(); reader != readers_.end(); ++reader) {
      if (reader->busy) continue;
      const bool mine = reader->user == thread;
      if (mine && own++ == 0) oldest = reader;
      const int distance = reader->distance_to(frame, size);
      const bool continues =
          distance < fresh_distance ? mine || distance <= kNear : mine && reader->is_falling_to(frame);
      if (continues && distance <= best_distance) best = reader, best_distance = distance;
    }
    if (best == readers_.end()) best = own < kPlacesPerThread ? readers_.emplace(readers_.end(), index) : oldest;
    readers_.splice(readers_.end(), readers_, best);
    best->user = thread;
    best->busy = true;
    return &*best;
  }

  std::mutex mutex_;
  std::list<Reader> readers_;  // The one used last comes last.
};

VideoSource::VideoSource(const std::filesystem::path& file) : readers_(std::make_unique<Readers>(file)) {}

VideoSource::~VideoSource() = default;

Picture VideoSource::read(int frame, int long_side) const {
  const auto convert = [](const Planes& planes, const VideoShape& shape, cv::Size size) {
    return to_bgr(upright(planes, shape, size));
  };
  return {readers_->read(frame, long_side, convert), full_size()};
}

cv::Mat VideoSource::read_grey(int frame, int long_side) const {
  return readers_->read(frame, long_side, [](const Planes& planes, const VideoShape& shape, cv::Size size) {
    const double gain = 255 / planes.coding.luma_span();
    cv::Mat grey;
    upright(planes.luma, shape, size).convertTo(grey, CV_8U, gain, -gain * planes.coding.black());
    return grey;
  });
}

int VideoSource::frame_count() const { return readers_->index.frame_count(); }

cv::Size VideoSource::full_size() const { return readers_->index.shape.full_size(); }

}  // namespace egotrack
