#include "egotrack/jobs/upright.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <queue>
#include <utility>

namespace egotrack {
namespace {

constexpr int kQuarters = 4;
using ByQuarter = std::array<double, kQuarters>;

// How plainly a picture shows upright people.
struct Plainness {
  double best_score = 0;
  double total = 0;  // A detection adds 0.1 at a score of 0.75, 0.6 at 0.85 and 1 at 0.9.

  Plainness() = default;
  explicit Plainness(const Observation& seen) {
    for (const Detection& face : seen.faces) add(face.score);
    // Only standing figures tell which way is up: the wearer's own hands score alike every way.
    for (const Detection& body : seen.bodies) add(body.box.height >= 1.6 * body.box.width ? body.score : 0);
  }

  void add(double score) {
    best_score = std::max(best_score, score);
    total += std::pow(std::max(score - 0.6, 0.0) / 0.3, 3);
  }

  // Upside down, a face can score 0.85, but hardly more.
  bool is_sure() const { return best_score >= 0.88; }
  double gain_over(const Plainness& other) const { return std::clamp(total - other.total, -1.0, 1.0); }
};

// Every usable photo. Of a video, the best frame of each second, or of each sixteenth of a short one.
std::vector<int> sample_frames(const TurnSearch& search) {
  const std::vector<Frame>& frames = search.recording.frames;
  const double slot_s = std::min((frames.back().time_s - frames.front().time_s) / 16, 1.0);
  const auto slot = [&](int frame) { return std::floor((frames[frame].time_s - frames.front().time_s) / slot_s); };
  const auto score = [&](int frame) { return Plainness(search.seen[frame]).best_score; };
  std::vector<int> samples;
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    if (search.seen[frame].condition != Condition::usable) continue;
    if (search.recording.medium != Medium::video || samples.empty() || slot(frame) != slot(samples.back())) {
      samples.push_back(frame);
    } else if (score(frame) > score(samples.back())) {
      samples.back() = frame;
    }
  }
  return samples;
}

// The stretches of samples in which nobody was surely seen upright, the longest first.
class DoubtfulStretches {
 public:
  DoubtfulStretches(const TurnSearch& search, std::span<const int> samples) {
    int begin = 0;
    for (const int frame : samples) {
      const Plainness seen(search.seen[frame]);
      scores_.push_back(seen.best_score);
      if (!seen.is_sure()) continue;
      const int at = std::ssize(scores_) - 1;
      if (at - begin >= kShortest) add({begin, at});
      begin = at + 1;
    }
    if (begin == 0 || std::ssize(samples) - begin >= kShortest) add({begin, static_cast<int>(samples.size())});
    spans_all_ = begin == 0;
  }

  bool empty() const { return open_.empty(); }
  bool spans_all() const { return spans_all_; }

  // Takes a sample out of the longest. A face that is not upright often gets a middling score, so that leads the way.
  int take() {
    constexpr double kMiddleBonus = 0.25;
    const auto [size, begin] = open_.top();
    open_.pop();
    const auto promise = [&](int at) {
      return scores_[at] + kMiddleBonus * std::min(4.0 * std::min(at - begin, begin + size - 1 - at) / size, 1.0) -
             1e-3 * std::abs(at - begin - size / 2) / size;
    };
    int best = begin;
    for (int at = begin; at < begin + size; ++at) best = promise(at) > promise(best) ? at : best;
    add({begin, best});
    add({best + 1, begin + size});
    return best;
  }

 private:
  static constexpr int kShortest = 6;

  void add(FrameRange samples) {
    if (samples.size() > 0) open_.emplace(samples.size(), samples.begin);
  }

  std::vector<double> scores_;
  std::priority_queue<std::pair<int, int>> open_;  // Size and start.
  bool spans_all_ = false;
};

// The quarter turns after which some frame shows people far more plainly. More frames are tried for as long as nothing
// at all says that the recording is upright, since "nobody seen" would then be its result.
std::optional<int> suspect_turn(const TurnSearch& search, std::span<const int> samples) {
  constexpr double kClearGain = 0.3, kLargeGain = 0.8;
  const int count = samples.size();
  const int few = 1 + search.effort * count / 100, many = std::max(few, 4 + count / 16);
  DoubtfulStretches stretches(search, samples);
  bool partly_upright = !stretches.spans_all();
  for (int tried = 0; !stretches.empty() && tried < (partly_upright ? few : many); ++tried) {
    const int frame = samples[stretches.take()];
    const Plainness now(search.look(frame, 0));
    int best_quarters = 0;
    Plainness best;
    for (int quarters = 1; quarters < kQuarters && !now.is_sure(); ++quarters) {
      const Plainness turned(search.look(frame, 90 * quarters));
      if (turned.total > best.total) best = turned, best_quarters = quarters;
    }
    if (best.gain_over(now) >= (best.is_sure() ? kClearGain : kLargeGain)) return best_quarters;
    partly_upright |= now.gain_over(best) >= kClearGain;
  }
  return std::nullopt;
}

// What a frame gains by each turn. The suspected one is tried first, and is mostly the last.
ByQuarter gains_of(const TurnSearch& search, int frame, int suspect) {
  const Plainness now(search.look(frame, 0)), suspected(search.look(frame, 90 * suspect));
  const bool settled = now.is_sure() || suspected.is_sure();
  ByQuarter gains{};
  for (int quarters = 1; quarters < kQuarters; ++quarters) {
    const Plainness turned = quarters == suspect ? suspected
                             : settled           ? Plainness()
                                                 : Plainness(search.look(frame, 90 * quarters));
    // A few photos of someone who lies down must not outweigh those in which they plainly stand.
    gains[quarters] = turned.gain_over(now) * (now.is_sure() && !turned.is_sure() ? 2 : 1);
  }
  return gains;
}

std::vector<ByQuarter> compare_all(const TurnSearch& search, std::span<const int> samples, int suspect,
                                   const Progress& progress) {
  constexpr int kRun = 16;  // Frames that one thread reads in order.
  const int count = samples.size(), batch = kRun * tbb::this_task_arena::max_concurrency();
  std::vector<ByQuarter> gains(count);
  for (int first = 0; first < count; first += batch) {
    const int end = std::min(first + batch, count);
    tbb::parallel_for(first, end, kRun, [&](int start) {
      for (int at = start; at < std::min(start + kRun, end); ++at) gains[at] = gains_of(search, samples[at], suspect);
    });
    progress("Finding which way is up", end, count);
  }
  return gains;
}

// The quarter turns of the samples that gain the most in all, when each turned stretch has a price (Viterbi).
std::vector<int> best_course(const Recording& recording, std::span<const int> samples,
                             std::span<const ByQuarter> gains) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  constexpr double kReluctance = 1e-4;  // With no evidence, a frame stays as it is.
  const double stretch_price = std::min(0.25 + samples.size() / 20.0, 2.0);
  // Someone who lies down is on their side too, so that takes more. And a video has one shape throughout.
  const double sideways_price = recording.medium == Medium::photos ? 4 : kNever;
  const auto price = [&](int from, int to, double pause_s) {
    if (from == to) return 0.0;
    const double change = (from + to) % 2 == 1 ? sideways_price : 0.6;
    // A camera is most likely put on anew where it paused, which a photo or two that it missed is not.
    return change + (to == 0 ? 0 : stretch_price) - 0.3 * std::clamp((pause_s - 180) / 420, 0.0, 1.0);
  };

  ByQuarter worth{0, -stretch_price, -stretch_price, -stretch_price};
  std::vector<std::array<int, kQuarters>> before(samples.size());
  for (std::size_t at = 0; at < samples.size(); ++at) {
    const double pause_s = at > 0 ? recording.frames[samples[at]].time_s - recording.frames[samples[at - 1]].time_s : 0;
    const ByQuarter so_far = worth;
    for (int to = 0; to < kQuarters; ++to) {
      ByQuarter by_way{};
      for (int from = 0; from < kQuarters; ++from) by_way[from] = so_far[from] - price(from, to, pause_s);
      before[at][to] = std::ranges::max_element(by_way) - by_way.begin();
      worth[to] = by_way[before[at][to]] + gains[at][to] - (to == 0 ? 0 : kReluctance);
    }
  }
  std::vector<int> course(samples.size());
  course.back() = std::ranges::max_element(worth) - worth.begin();
  for (std::size_t at = samples.size() - 1; at > 0; --at) course[at - 1] = before[at][course[at]];
  return course;
}

// The first frame that goes with the later of two samples. In a video, frames between them are looked at.
int first_frame_after_change(const TurnSearch& search, FrameRange between, int turn_before, int turn_after) {
  while (between.size() > 1) {
    const int middle = between.begin + between.size() / 2;
    const bool changed =
        search.seen[middle].condition == Condition::usable &&
        Plainness(search.look(middle, turn_after)).total > Plainness(search.look(middle, turn_before)).total;
    (changed ? between.end : between.begin) = middle;
  }
  return between.end;
}

}  // namespace

std::vector<int> find_turns(const TurnSearch& search, const Progress& progress) {
  std::vector<int> turns(search.recording.frames.size());
  const std::vector<int> samples = sample_frames(search);
  const std::optional<int> suspect = suspect_turn(search, samples);
  if (!suspect) return turns;

  const std::vector<int> course =
      best_course(search.recording, samples, compare_all(search, samples, *suspect, progress));
  auto rest = turns.begin();
  for (std::size_t at = 1; at < samples.size(); ++at) {
    if (course[at] == course[at - 1]) continue;
    const int change =
        first_frame_after_change(search, {samples[at - 1], samples[at]}, 90 * course[at - 1], 90 * course[at]);
    std::fill(std::exchange(rest, turns.begin() + change), turns.begin() + change, 90 * course[at - 1]);
  }
  std::fill(rest, turns.end(), 90 * course.back());
  return turns;
}

}  // namespace egotrack
