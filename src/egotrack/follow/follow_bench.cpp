// Follows one target from the first frame given, for bench/follow.py.
//   follow_bench VIDEO FRAME LEFT TOP WIDTH HEIGHT LEARNER SEED [no-gate] [no-scale] [no-steer]
// Frames and pixels count from 0. It prints CSV with a row for each frame, and `ms` is the CPU time that the frame
// took without decoding. EGOTRACK_MODELS chooses the models.

#include <algorithm>
#include <ctime>
#include <format>
#include <iostream>
#include <opencv2/core/utility.hpp>

#include "egotrack/follow/ego_tracker.h"
#include "egotrack/media/video.h"
#include "egotrack/models/model_store.h"

namespace egotrack {
namespace {

double cpu_ms() { return 1000.0 * std::clock() / CLOCKS_PER_SEC; }

// Charges to each frame the time from its reading to the next one's.
class TimedFrames : public FrameSource {
 public:
  explicit TimedFrames(const Recording& recording) : frames_(open_frames(recording)), ms_(recording.frames.size()) {}

  Picture read(int frame, int long_side) const override {
    stop();
    Picture picture = frames_->read(frame, long_side);
    frame_ = frame;
    since_ = cpu_ms();
    return picture;
  }

  void stop() const {
    if (frame_) ms_[*frame_] += cpu_ms() - since_;
  }
  double ms(int frame) const { return ms_[frame]; }

 private:
  std::unique_ptr<FrameSource> frames_;
  mutable std::vector<double> ms_;
  mutable std::optional<int> frame_;
  mutable double since_ = 0;
};

void run(const std::vector<std::string>& words) {
  const auto number = [&](int index) { return std::stod(words.at(index)); };
  const auto on = [&](const std::string& name) { return std::ranges::count(words, "no-" + name) == 0; };
  const Recording recording = scan_video(words.at(0));
  const Target target{.frame = std::stoi(words.at(1)), .box = {number(2), number(3), number(4), number(5)}};
  const LearnerSetup setup{.models = [] { return open_models(""); }, .seed = static_cast<unsigned>(number(7))};
  const TimedFrames frames(recording);
  const auto results = follow_target(recording, frames, target, learner_named(words.at(6), setup),
                                     {.gate = on("gate"), .scale = on("scale"), .steer = on("steer")});
  frames.stop();

  std::cout << "frame,state,left,top,width,height,score,support_vectors,ms\n";
  for (int frame = 0; frame < results.size(); ++frame) {
    const auto& [state, box, score, confidence, support_vectors] = results[frame];
    std::cout << std::format("{},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},{},{:.3f}\n", frame, name_of(state), box.left,
                             box.top, box.width, box.height, score, support_vectors, frames.ms(frame));
  }
}

}  // namespace
}  // namespace egotrack

int main(int count, char** arguments) try {
  cv::setNumThreads(0);
  egotrack::run({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
