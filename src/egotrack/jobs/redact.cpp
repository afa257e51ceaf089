#include "egotrack/jobs/redact.h"

#include <algorithm>
#include <format>
#include <opencv2/core/utility.hpp>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/redact_consented.h"
#include "egotrack/jobs/redact_files.h"
#include "egotrack/jobs/redact_study.h"
#include "egotrack/jobs/redact_upright.h"
#include "egotrack/jobs/redact_writer.h"
#include "egotrack/media/video.h"
#include "egotrack/models/model_store.h"
#include "egotrack/output/wording.h"
#include "egotrack/redact/survey.h"

namespace egotrack::redaction {
namespace {

namespace fs = std::filesystem;

// There is no falling back on the bundled set, which would leave faces open without being asked to.
ModelSet open_asked_models(const RedactOptions& options, const Progress& progress) {
  const std::string choice = chosen_models(options.models);
  ModelSet models = open_models(choice.empty() ? "standard" : choice, progress);
  if (options.whole_bodies && !models.finds_bodies())
    throw UsageError(std::format("--bodies: the models ({}) find faces only. Use --models standard.", models.name));
  return models;
}

class Redactor {
 public:
  // Whatever can be refused is refused here, before the long work.
  Redactor(const RedactOptions& options, const Progress& progress)
      : options_(options),
        progress_(progress),
        files_(list_files(options)),
        writer_(options, files_),
        models_(open_asked_models(options, progress)),
        finder_(models_, options.whole_bodies) {
    if (!options.study.empty()) open_study();
    consented_.emplace(options.keep, models_, study_);
  }

  RedactSummary run() {
    for (const CardPhotos& photos : files_.streams())
      writer_.write_photos(decide(clocks_.recording_of(files_.card, photos), progress_), progress_);
    for (const std::string& video : files_.videos) {
      const Progress progress = named(video);
      writer_.attempt(video, [&] {
        const Recording played = scan_video(files_.folder / video);
        writer_.write_video(video, played, decide(study_ ? study_->on_its_clock(played) : played, progress), progress);
      });
    }
    RedactSummary summary = writer_.finish();
    summary.models = models_.name;
    add_notices(summary.notices);
    return summary;
  }

 private:
  void open_study() {
    study_.emplace(options_.study, options_.keep);
    for (const fs::path& target : files_.targets()) {
      if (!study_->has_footage_at(target)) continue;
      throw UsageError(std::format("{} is footage of the study {}. Write the copy elsewhere.", target.string(),
                                   options_.study.string()));
    }
    excluded_stems_ = study_->deleted_stems();
    clocks_ = study_->clocks();
    for (const Card& photo : files_.photos_beside) find_excluded(clocks_.recording_of(photo, photos_of(photo)));
  }

  // A phone's moving picture shows what its photo does, and so goes with it. Photos are asked about first.
  std::vector<bool> find_excluded(const Recording& recording) {
    if (!study_) return std::vector<bool>(recording.frames.size());
    const auto stem = [&](int frame) { return (files_.folder / recording.frames[frame].file).replace_extension(); };
    std::vector<bool> excluded = study_->excluded(recording);
    if (recording.medium == Medium::photos) {
      for (int frame = 0; frame < std::ssize(excluded); ++frame) {
        if (excluded[frame]) excluded_stems_.insert(stem(frame));
      }
    } else if (excluded_stems_.contains(stem(0))) {
      excluded.assign(excluded.size(), true);
    }
    return excluded;
  }

  Redaction decide(Recording recording, const Progress& progress) {
    if (study_) known_files_ += study_->count_known(recording);
    if (study_ && study_->cannot_place(recording)) unplaced_.push_back(recording.frames.front().file);
    const std::vector<bool> excluded = find_excluded(recording);
    std::vector<Moment> moments = survey(recording, excluded, finder_, progress);
    turned_frames_ += add_upright_clues(recording, moments, models_, finder_, progress);
    const std::vector<Trail> trails = find_trails(moments);
    const std::vector<KeptFaces> kept = consented_->find(recording, moments, progress);
    Plan plan = plan_masks(moments, trails, kept, options_.whole_bodies);
    std::vector<Doubt> doubts = choose_doubts(moments, trails, kept, plan);
    return {std::move(recording), std::move(moments), std::move(plan), std::move(doubts)};
  }

  Progress named(const std::string& video) const {
    return [this, video](std::string_view stage, std::size_t done, std::size_t total) {
      try {
        progress_(std::format("{}: {}", video, stage), done, total);
      } catch (const Error& stop) {
        throw std::runtime_error(stop.what());  // An Error would fail this one file, and the others would go on.
      }
    };
  }

  void add_notices(std::vector<std::string>& notices) const {
    const auto say_if = [&](bool holds, const std::string& notice) {
      if (holds) notices.push_back(notice);
    };
    const bool bundled = models_.kind == ModelSet::Kind::bundled;
    say_if(bundled,
           "The bundled detector misses small, turned and dark faces. Check every frame, or use --models standard.");
    say_if(!bundled && !models_.finds_bodies(),
           "These models find no bodies, so a head whose face was missed stays open.");
    say_if(options_.style != MaskStyle::solid,
           "Blur and pixels leave colours and shapes by which a person may be known. The default mask leaves none.");
    std::ranges::move(consented_->notices(), std::back_inserter(notices));
    say_if(turned_frames_ > 0, std::format("{} taken upside down or on one side, and searched the right way up too.",
                                           counted(turned_frames_, "picture was", "pictures were")));
    if (!study_) return;
    if (!unplaced_.empty()) {
      notices.push_back(std::format(
          "The study's ranges on the clock cannot reach {} without a time or date, such as {}. If it lies in one, name "
          "it to `egotrack exclude`.",
          counted(unplaced_.size(), "recording"), unplaced_.front()));
    }
    const int unknown = files_.outputs.size() - known_files_;
    say_if(unknown > 0, std::format("The study does not know {}, so check that what it excludes is gone from them.",
                                    counted(unknown, "of the files", "of the files")));
  }

  const RedactOptions& options_;
  const Progress& progress_;
  RedactFiles files_;
  CopyWriter writer_;
  ModelSet models_;
  ClueFinder finder_;
  std::optional<StudyFacts> study_;
  StudyClocks clocks_;
  std::optional<Consented> consented_;
  std::set<fs::path> excluded_stems_;  // Of photos.

  // For the notices.
  std::vector<std::string> unplaced_;  // The first file of each recording that no range on the clock can reach.
  int known_files_ = 0, turned_frames_ = 0;
};

}  // namespace
}  // namespace egotrack::redaction

namespace egotrack {

RedactSummary redact(const RedactOptions& options, const Progress& progress) {
  cv::setNumThreads(0);  // oneTBB is the one pool.
  return redaction::Redactor(options, progress).run();
}

}  // namespace egotrack
