#include "egotrack/events/events.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/events/adwin.h"
#include "egotrack/events/clustering.h"
#include "egotrack/events/energy.h"

namespace egotrack {
namespace {

// Clustering and the energy are quadratic, so a long recording is taken a window at a time. Boundaries in a window's
// margins are left to the window that sees both their sides.
constexpr int kWindowFrames = 1200, kMarginFrames = 100;
// A video has a scene about once a second.
constexpr int kScenesASpan = 10;

void check(const EventOptions& options) {
  const auto require = [](bool holds, std::string_view name, double value, std::string_view rule) {
    if (!holds) throw UsageError(std::format("{} must be {}, but is {}", name, rule, value));
  };
  require(options.cluster_cut >= 0, "cluster_cut", options.cluster_cut, "0 or more");
  require(0 < options.adwin_delta && options.adwin_delta < 1, "adwin_delta", options.adwin_delta, "between 0 and 1");
  require(0 <= options.adwin_share && options.adwin_share <= 1, "adwin_share", options.adwin_share, "from 0 to 1");
  require(options.smoothness >= 0, "smoothness", options.smoothness, "0 or more");
  require(options.max_pause_s > 0, "max_pause_s", options.max_pause_s, "above 0");
}

std::vector<int> r_clustering(const Scenes& scenes, const EventOptions& options) {
  const std::vector<int> clusters = cluster_boundaries(scenes, options.cluster_cut);
  const std::vector<int> changes = adwin_boundaries(scenes, options.adwin_delta);
  return minimise(join(scenes, clusters, changes, options));
}

std::vector<int> r_clustering_in_windows(std::span<const Scene> scenes, const EventOptions& options) {
  const int count = static_cast<int>(scenes.size());
  std::vector<int> boundaries;
  for (int settled = 0; settled < count;) {
    // The window starts at the last boundary, or far enough back to know the event in progress.
    const int begin = std::max(boundaries.empty() ? 0 : boundaries.back(), settled - 3 * kMarginFrames);
    const int end = std::min(begin + kWindowFrames, count), trusted_end = end == count ? end : end - kMarginFrames;
    for (const int offset : r_clustering(Scenes(scenes.subspan(begin, end - begin)), options))
      if (settled - kMarginFrames <= begin + offset && begin + offset < trusted_end)
        boundaries.push_back(begin + offset);
    settled = trusted_end;
  }
  return boundaries;
}

// The index within a span of `rough` at which the scenes on either side differ most. The sides reach further than the
// search, so that no single turn of the head decides.
int sharpest_change(std::span<const Scene> scenes, int rough) {
  const int begin = std::max(rough - 3 * kScenesASpan, 0), end = std::min<int>(rough + 3 * kScenesASpan, scenes.size());
  const Scenes sums(scenes.subspan(begin, end - begin));
  return std::ranges::max(std::views::iota(rough - kScenesASpan + 1, rough + kScenesASpan), {},
                          [&](int split) { return sums.separation({0, sums.size()}, split - begin); });
}

// A video shows every turn of the head, each of which would end an event. So it is cut by the mean scenes of longer
// spans, and each boundary then goes to the sharpest change in the two spans that meet there.
std::vector<int> r_clustering_of_video(std::span<const Scene> scenes, const EventOptions& options) {
  std::vector<std::vector<float>> means;
  for (std::size_t begin = 0; begin + kScenesASpan <= scenes.size(); begin += kScenesASpan) {
    means.push_back(Scenes(scenes.subspan(begin, kScenesASpan)).mean({0, kScenesASpan}));
  }
  std::set<int> boundaries;
  for (const int span : r_clustering_in_windows(std::vector<Scene>(means.begin(), means.end()), options)) {
    boundaries.insert(sharpest_change(scenes, span * kScenesASpan));
  }
  return {boundaries.begin(), boundaries.end()};
}

// Adds the boundaries inside a stretch that has no long pause.
void add_boundaries(std::span<const Observation> observations, FrameRange stretch, Medium medium,
                    const EventOptions& options, std::vector<int>& boundaries) {
  std::vector<int> frames;
  std::vector<Scene> scenes;
  for (int frame = stretch.begin; frame < stretch.end; ++frame) {
    const Observation& observation = observations[frame];
    if (observation.condition != Condition::usable || (medium == Medium::video && observation.scene.empty())) continue;
    frames.push_back(frame);
    scenes.emplace_back(observation.scene);
    if (scenes.back().size() != scenes.front().size())
      throw std::invalid_argument("find_events needs scene descriptors of one length");
  }
  const auto cut = medium == Medium::video ? r_clustering_of_video : r_clustering_in_windows;
  for (const int index : cut(scenes, options)) boundaries.push_back(frames[index]);
}

// The first readable frame after each long pause. A damaged photo's time is often a guess, so it starts no event.
std::vector<int> long_pauses(const Recording& recording, std::span<const Observation> observations, double max_s) {
  std::vector<int> boundaries;
  const Frame* previous = nullptr;
  for (int frame = 0; frame < std::ssize(observations); ++frame) {
    if (observations[frame].condition == Condition::damaged) continue;
    if (previous && recording.frames[frame].time_s - previous->time_s > max_s) boundaries.push_back(frame);
    previous = &recording.frames[frame];
  }
  return boundaries;
}

}  // namespace

std::vector<Event> find_events(const Recording& recording, std::span<const Observation> observations,
                               const EventOptions& options) {
  check(options);
  if (observations.size() != recording.frames.size())
    throw std::invalid_argument("find_events needs one observation for each frame");

  const int count = static_cast<int>(observations.size());
  std::vector<int> boundaries;
  for (const FrameRange stretch : ranges_between(long_pauses(recording, observations, options.max_pause_s), count)) {
    if (stretch.begin > 0) boundaries.push_back(stretch.begin);
    add_boundaries(observations, stretch, recording.medium, options, boundaries);
  }
  return ranges_between(boundaries, count);
}

}  // namespace egotrack
