#include "egotrack/crowd/weak_hits.h"

#include <algorithm>
#include <utility>

#include "egotrack/core/assignment.h"
#include "egotrack/crowd/nobody.h"

namespace egotrack::crowd {
namespace {

constexpr double kLeastWeakIou = 0.5;
constexpr double kLongestLostS = 0.35;
constexpr double kWeakestBody = 0.2;

using Owners = std::vector<std::vector<int>>;  // By frame and detection. -1 for nobody.

struct Runner {
  int identity;
  Course course;
};

// One pass over the clip, in which everyone's course is kept up by their own hits and may take free ones.
void sweep(const Clip& clip, BodyPart part, Direction direction, Owners& owners) {
  std::vector<Runner> runners;
  for (int frame = direction == kForwards ? 0 : clip.size() - 1; frame >= 0 && frame < clip.size();
       frame += direction) {
    for (Runner& runner : runners)
      runner.course.advance(clip.motion(frame - direction, frame), std::abs(clip.seconds(frame - direction, frame)));
    const Observation& observation = clip.observations[frame];
    if (!is_look(observation, part)) continue;
    const std::vector<Detection>& detections = detections_of(observation, part);
    const Box picture = picture_of(observation);
    std::vector<int>& owner = owners[frame];

    ScoreMatrix overlaps(runners.size(), detections.size());
    for (int row = 0; row < overlaps.rows(); ++row) {
      if (std::ranges::count(owner, runners[row].identity) > 0) continue;
      for (int column = 0; column < overlaps.columns(); ++column) {
        if (owner[column] >= 0 || detections[column].score < (part == kBody ? kWeakestBody : kLeastFaceScore)) continue;
        if (part == kBody && may_be_wearers(detections[column].box, picture)) continue;
        const double overlap = iou(intersection(runners[row].course.box(), picture), detections[column].box);
        if (overlap >= kLeastWeakIou) overlaps(row, column) = overlap;
      }
    }
    for (const auto [row, column] : assign(overlaps)) owner[column] = runners[row].identity;

    for (std::size_t i = 0; i < detections.size(); ++i) {
      if (owner[i] < 0) continue;
      const auto runner = std::ranges::find(runners, owner[i], &Runner::identity);
      if (runner == runners.end()) {
        runners.push_back({owner[i], Course(detections[i].box)});
      } else {
        runner->course.correct(detections[i].box, picture);
      }
    }
    std::erase_if(runners, [](const Runner& runner) { return runner.course.unseen_s() > kLongestLostS; });
  }
}

}  // namespace

void add_weak_hits(const Clip& clip, std::span<Identity> identities) {
  for (const BodyPart part : {kFace, kBody}) {
    Owners owners;
    for (const Observation& observation : clip.observations)
      owners.emplace_back(detections_of(observation, part).size(), -1);
    for (int i = 0; i < std::ssize(identities); ++i)
      for (const Hit hit : std::exchange(identities[i][part], {})) owners[hit.frame][hit.index] = i;

    sweep(clip, part, kForwards, owners);
    sweep(clip, part, kBackwards, owners);

    for (int frame = 0; frame < clip.size(); ++frame)
      for (int index = 0; index < std::ssize(owners[frame]); ++index)
        if (const int owner = owners[frame][index]; owner >= 0) identities[owner][part].push_back({frame, index});
  }
}

}  // namespace egotrack::crowd
