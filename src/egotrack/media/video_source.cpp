#include "egotrack/media/video_source.h"

#include <algorithm>
#include <climits>
#include <format>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "egotrack/core/errors.h"
#include "egotrack/core/video_parts.h"
#include "egotrack/media/reduced_size.h"
#include "egotrack/media/video_decoder.h"

namespace egotrack {
inline namespace video_reading {

constexpr int kNear = 16;             // Frames. A step of at most this many continues a run, either way.
constexpr int kReadersPerThread = 2;  // So that a look elsewhere does not lose a thread its place.
constexpr double kKeptBytes = 128e6;  // Shared by the readers that are going backwards.

// One file of a recording. Its frames are numbered from its own start.
struct SourceFile {
  VideoIndex index;
  int first = 0;           // Among the recording's frames.
  std::vector<int> turns;  // Of each frame.

  VideoShape shape_of(int frame) const { return index.shape.turned_by(turns[frame]); }
};

// A decoder. When it is asked for frames in falling order, it keeps those that it passes on the way.
class Reader {
 public:
  int distance_to(const SourceFile& file, int frame, cv::Size size) const {
    if (&file != file_) return INT_MAX;
    return find_kept(frame, size) ? 0 : decoder_->distance_to(frame);
  }

  bool is_falling_to(const SourceFile& file, int frame) const {
    return &file == file_ && frame < asked_ && asked_ - frame <= kNear;
  }

  cv::Mat read(const SourceFile& file, int frame, cv::Size size, double room_bytes) {
    if (&file != file_) open(file);
    if (is_falling_to(file, frame) && distance_to(file, frame, size) > 0) keep_up_to(frame, size, room_bytes);
    asked_ = frame;
    if (const Planes* kept = find_kept(frame, size)) return to_bgr(*kept);
    if (decoder_->distance_to(frame) > 0) kept_.clear();
    const std::optional<Planes> stored = decoder_->decode(frame);
    if (!stored) throw Error("the frame cannot be decoded; copy the video from the camera again");
    return to_bgr(upright(*stored, file.shape_of(frame), size));
  }

 private:
  void open(const SourceFile& file) {
    file_ = nullptr;  // Which it stays if the file cannot be opened.
    kept_.clear();
    asked_ = -1;
    decoder_.emplace(file.index);
    file_ = &file;
  }

  const Planes* find_kept(int frame, cv::Size size) const {
    const auto kept = kept_.find(frame);
    return kept != kept_.end() && kept->second.luma.size() == size ? &kept->second : nullptr;
  }

  void keep_up_to(int frame, cv::Size size, double room_bytes) {
    const int room = room_bytes / (1.5 * size.area());
    kept_.clear();
    for (int passed = std::max(file_->index.start_for(frame).frame, frame - room); passed <= frame; ++passed)
      if (const std::optional<Planes> stored = decoder_->decode(passed))
        kept_[passed] = upright(*stored, file_->shape_of(passed), size).clone();
  }

  const SourceFile* file_ = nullptr;
  std::optional<VideoDecoder> decoder_;  // Opened at the first read, when the other threads need not wait for it.
  std::map<int, Planes> kept_;
  int asked_ = -1;
};

}  // namespace video_reading

class VideoSource::Readers {
 public:
  cv::Mat read(const SourceFile& file, int frame, cv::Size size) {
    const auto give_back = [&](Loan* loan) {
      const std::scoped_lock lock(mutex_);
      loan->busy = false;
    };
    std::unique_lock lock(mutex_);
    const std::unique_ptr<Loan, decltype(give_back)> loan(&lend(file, frame, size), give_back);
    const int falling = std::ranges::count(loans_, true, &Loan::falling);
    lock.unlock();
    return loan->reader.read(file, frame, size, kKeptBytes / std::max(falling, 1));
  }

  std::vector<SourceFile> files;

 private:
  struct Loan {
    Reader reader;
    std::thread::id thread;  // That had it last.
    bool busy = false, falling = false;
  };

  // A reader that is on its way to this frame; or else a new one; or else the one that this thread used longest ago.
  // Another thread's reader is taken only to continue its run, as when a pipeline's stage moves between threads.
  Loan& lend(const SourceFile& file, int frame, cv::Size size) {
    const std::thread::id thread = std::this_thread::get_id();
    const int by_seeking = VideoDecoder::seeking_distance(file.index, frame);
    auto best = loans_.end(), oldest = loans_.end();
    int best_distance = by_seeking, own = 0;
    for (auto loan = loans_.begin(); loan != loans_.end(); ++loan) {
      if (loan->busy) continue;
      const bool mine = loan->thread == thread;
      if (mine && own++ == 0) oldest = loan;
      const int distance = loan->reader.distance_to(file, frame, size);
      const bool continues =
          distance < by_seeking ? mine || distance <= kNear : mine && loan->reader.is_falling_to(file, frame);
      if (continues && distance <= best_distance) best = loan, best_distance = distance;
    }
    if (best == loans_.end()) best = own < kReadersPerThread ? loans_.emplace(loans_.end()) : oldest;
    loans_.splice(loans_.end(), loans_, best);
    best->thread = thread;
    best->busy = true;
    best->falling = best->reader.is_falling_to(file, frame);
    return *best;
  }

  std::mutex mutex_;
  std::list<Loan> loans_;  // The latest comes last.
};

VideoSource::VideoSource(const std::filesystem::path& file) : readers_(std::make_unique<Readers>()) {
  SourceFile& only = readers_->files.emplace_back(index_video(file));
  only.turns.resize(only.index.frame_count());
}

VideoSource::VideoSource(const Recording& recording) : readers_(std::make_unique<Readers>()) {
  for (const auto& [name, frames] : parts_of(recording)) {
    SourceFile& file = readers_->files.emplace_back(index_video(recording.folder / name), frames.begin);
    for (int frame = 0; frame < std::min(frames.size(), file.index.frame_count()); ++frame)
      file.turns.push_back(recording.frames[frames.begin + frame].turn);
  }
}

VideoSource::~VideoSource() = default;

Picture VideoSource::read(int frame, int long_side) const {
  const SourceFile& file =
      *std::prev(std::ranges::upper_bound(readers_->files, std::max(frame, 0), {}, &SourceFile::first));
  const int own = frame - file.first;
  if (own < 0 || own >= std::ssize(file.turns))
    throw Error(std::format("the video has only {} frames; it may have changed", file.turns.size()));
  const cv::Size full = file.shape_of(own).full_size();
  return {readers_->read(file, own, reduced_to(long_side, full)), full};
}

int VideoSource::frame_count() const { return readers_->files.back().first + readers_->files.back().turns.size(); }

cv::Size VideoSource::full_size() const { return readers_->files.front().shape_of(0).full_size(); }

}  // namespace egotrack
