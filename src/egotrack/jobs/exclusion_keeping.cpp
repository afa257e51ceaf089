// How the other commands keep to a study's exclusions.
#include <algorithm>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/exclude.h"
#include "egotrack/jobs/exclusion_rules.h"
#include "egotrack/study/study_erasures.h"

namespace egotrack {
namespace {

class PermittedFrames : public FrameSource {
 public:
  PermittedFrames(std::unique_ptr<FrameSource> frames, std::vector<int> withdrawn)
      : frames_(std::move(frames)), withdrawn_(std::move(withdrawn)) {}

  Picture read(int frame, int long_side) const override {
    if (std::ranges::binary_search(withdrawn_, frame))
      throw Error("the study has withdrawn that frame; lift the exclusion");
    return frames_->read(frame, long_side);
  }

 private:
  std::unique_ptr<FrameSource> frames_;
  std::vector<int> withdrawn_;
};

}  // namespace

std::unique_ptr<FrameSource> open_permitted_frames(const Study& study, const Footage& footage) {
  return std::make_unique<PermittedFrames>(open_frames(footage.recording), frames_under(exclusions_of(study), footage));
}

void drop_withdrawn_sightings(Analysis& analysis) {
  const auto is_withdrawn = [&](const Sighting& seen) {
    return analysis.observations[seen.frame].condition == Condition::excluded;
  };
  for (Track& track : analysis.tracks) std::erase_if(track.sightings, is_withdrawn);
  std::erase_if(analysis.tracks, [](const Track& track) { return track.sightings.empty(); });
}

void apply_exclusions(Study& study) {
  const std::vector<Exclusion> rules = exclusions_of(study);
  if (rules.empty()) return;
  // A frame stays withdrawn although its rule cannot know it now, as when it was renamed and its drive is unplugged.
  for (const RecordingEntry& entry : study.recordings()) {
    std::vector<int> frames;
    std::ranges::set_union(withdrawn_frames(study, entry.id), frames_under(rules, study.footage(entry.id)),
                           std::back_inserter(frames));
    withdraw_frames(study, entry.id, frames);
  }
}

std::vector<std::string> exclusion_notices(const Study& study, std::span<const KnownFootage> known) {
  const std::vector<Exclusion> rules = exclusions_of(study);
  const auto has = [&](Exclusion::Kind kind) { return std::ranges::count(rules, kind, &Exclusion::kind) > 0; };
  std::vector<std::string> notices;
  if (!has(Exclusion::Kind::dated) && !has(Exclusion::Kind::daily)) return notices;
  for (const auto& [id, footage] : known) {
    const Recording& recording = footage.recording;
    if (recording.has_clock() && (recording.dated || !has(Exclusion::Kind::dated))) continue;
    notices.push_back(
        std::format("{} does not tell {}, so no range with one withdraws any of it. Name it to `egotrack exclude`.",
                    recording.name, recording.has_clock() ? "its date" : "the time of day"));
  }
  return notices;
}

}  // namespace egotrack
