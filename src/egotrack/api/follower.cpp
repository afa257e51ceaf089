#include "egotrack/api/follower.h"

#include <cmath>
#include <format>
#include <mutex>

#include "egotrack/follow/ego_tracker.h"
#include "egotrack/jobs/follow_start.h"
#include "egotrack/media/reduced_size.h"
#include "egotrack/media/video_planes.h"
#include "egotrack/models/model_store.h"

namespace egotrack::api {

// The frame of the call in progress.
class CallersFrame : public FrameSource {
 public:
  void lend(PixelView frame) {
    if (!frame.bgr || frame.width < 1 || frame.height < 1 || frame.stride < 3UL * frame.width) {
      throw UsageError(std::format("a frame needs pixels, with 3 bytes each, got {}x{} in rows of {} bytes",
                                   frame.width, frame.height, frame.stride));
    }
    pixels_ = cv::Mat(frame.height, frame.width, CV_8UC3, const_cast<std::uint8_t*>(frame.bgr), frame.stride);
  }

  // Learners keep what they are shown, so this never shares the caller's memory.
  Picture read(int /*frame*/, int long_side) const override {
    const cv::Size size = reduced_to(long_side, pixels_.size());
    return {size == pixels_.size() ? pixels_.clone() : resized(pixels_, size), pixels_.size()};
  }

 private:
  cv::Mat pixels_;
};

namespace {

std::unique_ptr<Learner> learner_for(const FollowerSetup& setup) {
  if (!setup.learner.empty()) {
    return learner_named(setup.learner, {.models = [choice = setup.models] { return open_models(choice); }})();
  }
  const ModelSet models = open_models(setup.models);
  return learner_named(best_learner(models), {.models = [models] { return ModelSet(models); }})();
}

}  // namespace

struct Follower::State {
  std::mutex mutex;
  cv::Size size;
  double elapsed_s = 0;
  CallersFrame frame;
  std::vector<Followed> history = {Followed{}};
  std::optional<Pursuit> pursuit;
};

Follower::Follower(PixelView first, const Box& target, const FollowerSetup& setup) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.frame.lend(first);
  state.size = {first.width, first.height};
  const Target start{.box = box_within(target, state.size)};
  state.pursuit.emplace(state.frame, state.size, start, learner_for(setup), setup.options, state.history);
}

Follower::~Follower() = default;

Followed Follower::update(PixelView frame, double elapsed_s) {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  if (cv::Size(frame.width, frame.height) != state.size) {
    throw UsageError(std::format("every frame must be {}x{}, as the first was, got {}x{}", state.size.width,
                                 state.size.height, frame.width, frame.height));
  }
  if (!std::isfinite(elapsed_s) || elapsed_s < state.elapsed_s) {
    throw UsageError(
        std::format("elapsed_s must be at least that of the frame before, {}, got {}", state.elapsed_s, elapsed_s));
  }
  state.frame.lend(frame);
  state.elapsed_s = elapsed_s;
  state.history.emplace_back();
  state.pursuit->follow_into(state.history.size() - 1, elapsed_s);
  return state.history.back();
}

std::vector<Followed> Follower::history() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->history;
}

}  // namespace egotrack::api
