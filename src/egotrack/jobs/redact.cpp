#include "egotrack/jobs/redact.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/redact_files.h"
#include "egotrack/jobs/redact_keep.h"
#include "egotrack/jobs/redact_study.h"
#include "egotrack/jobs/redact_upright.h"
#include "egotrack/media/pictures.h"
#include "egotrack/media/video.h"
#include "egotrack/media/whole_photo.h"
#include "egotrack/models/model_store.h"
#include "egotrack/output/wording.h"
#include "egotrack/redact/extra_boxes.h"
#include "egotrack/redact/survey.h"

namespace egotrack::redaction {
namespace {

namespace fs = std::filesystem;

// All that is decided about a recording before it is written.
struct Redaction {
  Recording recording;
  std::vector<Moment> moments;
  Plan plan;
  std::vector<Doubt> doubts;

  int count(Condition condition) const { return std::ranges::count(moments, condition, &Moment::condition); }
  const Doubt* doubt_at(int frame) const {
    const auto found = std::ranges::find(doubts, frame, &Doubt::frame);
    return found == doubts.end() ? nullptr : &*found;
  }
};

// There is no falling back on the bundled set, which would leave faces open without being asked to.
ModelSet open_asked_models(const RedactOptions& options, const Progress& progress) {
  const std::string choice = chosen_models(options.models);
  ModelSet models = open_models(choice.empty() ? "standard" : choice, progress);
  if (options.whole_bodies && !models.finds_bodies())
    throw UsageError(std::format("--bodies: the models ({}) find faces only. Use --models standard.", models.name));
  return models;
}

std::vector<FrameRange> unusable_ranges(std::span<const Moment> moments) {
  std::vector<FrameRange> ranges;
  for (int frame = 0; frame < moments.size(); ++frame) {
    if (moments[frame].condition == Condition::usable) continue;
    if (ranges.empty() || ranges.back().end != frame) ranges.push_back({frame, frame});
    ++ranges.back().end;
  }
  return ranges;
}

void make_folder_of(const fs::path& file) {
  std::error_code failure;  // Writing the file will tell.
  fs::create_directories(file.parent_path(), failure);
}

// Some cameras record no time but the file's. A disk that cannot set it is no reason to fail.
void copy_file_time(const fs::path& from, const fs::path& to) {
  std::error_code failure;
  const auto time = fs::last_write_time(from, failure);
  if (!failure) fs::last_write_time(to, time, failure);
}

class Redactor {
 public:
  // Whatever can be refused is refused here, before the long work.
  Redactor(const RedactOptions& options, const Progress& progress)
      : options_(options),
        progress_(progress),
        files_(list_files(options)),
        boxes_(options.boxes.empty() ? ExtraBoxes() : ExtraBoxes(options.boxes, files_.inputs())),
        models_(open_asked_models(options, progress)),
        finder_(models_, options.whole_bodies) {
    if (!options.study.empty()) open_study();
    read_portraits();
  }

  RedactSummary run() {
    summary_.failed = files_.card.unreadable;
    for (const CardPhotos& photos : files_.streams()) write_photos(decide(clocks_.recording_of(files_.card, photos)));
    for (const std::string& video : files_.videos) {
      attempt(video, [&] {
        const Recording played = scan_video(files_.folder / video);
        write_video(video, played, decide(study_ ? study_->on_its_clock(played) : played, video));
      });
    }
    return conclude();
  }

 private:
  void open_study() {
    study_.emplace(options_.study, options_.keep);
    for (const fs::path& target : files_.targets()) {
      if (!study_->has_footage_at(target)) continue;
      throw UsageError(std::format("{} is footage of the study {}. Write the copy elsewhere.", target.string(),
                                   options_.study.string()));
    }
    named_faces_ = study_->known_faces();
    excluded_stems_ = study_->deleted_stems();
    clocks_ = study_->clocks();
    for (const Card& photo : files_.photos_beside) find_excluded(clocks_.recording_of(photo, photos_of(photo)));
  }

  void read_portraits() {
    for (const std::string& kept : options_.keep) {
      if (std::error_code no_path; fs::exists(kept, no_path)) {
        for (MeanFace& face : recogniser().read_portraits(kept)) portraits_.emplace(kept, std::move(face));
      } else if (!study_) {
        throw UsageError(std::format("--keep {}: there is no such photo. For a name, add --study.", kept));
      }
    }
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

  const Recogniser& recogniser() { return recogniser_ ? *recogniser_ : recogniser_.emplace(models_); }

  std::vector<KeptFaces> find_kept(const Recording& recording, bool studied, std::span<const Moment> moments,
                                   const Progress& progress) {
    KeptPeople people;
    if (studied && recording.medium != Medium::video) {
      people = study_->kept_faces(recording);
    } else if (!named_faces_.empty() && !models_.continues(*study_->models())) {
      lacked_models_ = true;
    } else if (!named_faces_.empty()) {
      people = recogniser().find(named_faces_, recording, moments, progress);
      if (studied) study_->confirm(recording, people);
    }
    if (!portraits_.empty()) people.merge(recogniser().find(portraits_, recording, moments, progress));

    std::vector<KeptFaces> kept;
    for (auto& [who, faces] : people) {
      if (std::ranges::any_of(faces, [](const auto& frame) { return !frame.second.empty(); })) found_.insert(who);
      kept.push_back(std::move(faces));
    }
    return kept;
  }

  // `video` is the input's name, unless the recording is of photos.
  Redaction decide(Recording recording, const std::string& video = {}) {
    const Progress progress = named(video);
    const int known = study_ ? study_->count_known(recording) : 0;
    known_files_ += known;
    if (study_ && study_->cannot_place(recording)) unplaced_.push_back(recording.frames.front().file);
    const std::vector<bool> excluded = find_excluded(recording);
    std::vector<Moment> moments = survey(recording, excluded, finder_, progress);
    turned_frames_ += add_upright_clues(recording, moments, models_, finder_, progress);
    const std::vector<Trail> trails = find_trails(moments);
    const std::vector<KeptFaces> kept = find_kept(recording, known > 0, moments, progress);
    Plan plan = plan_masks(moments, trails, kept, options_.whole_bodies);
    std::vector<Doubt> doubts = choose_doubts(moments, trails, kept, plan);
    return {std::move(recording), std::move(moments), std::move(plan), std::move(doubts)};
  }

  void write_photos(Redaction job) {
    std::size_t done = 0;
    tbb::parallel_for<int>(0, job.moments.size(), [&](int frame) {
      attempt(job.recording.frames[frame].file, [&] { write_photo(job, frame); });
      const std::scoped_lock lock(mutex_);
      progress_("Writing", ++done, job.moments.size());
    });
    summary_.excluded_frames += job.count(Condition::excluded);
    summary_.spared_frames += job.plan.spared_frames;
  }

  void write_photo(Redaction& job, int frame) {
    const std::string& name = job.recording.frames[frame].file;
    const fs::path input = files_.folder / name, &output = files_.outputs.at(name);
    const Moment& moment = job.moments[frame];
    if (moment.condition == Condition::damaged) throw Error(moment.damage);
    if (moment.condition == Condition::excluded) return withdraw(output);
    std::vector<Mask>& masks = job.plan.masks[frame];
    const int boxes = boxes_.add_masks(name, {&job.recording.frames[frame], 1}, {&moment, 1}, {&masks, 1});

    WholePhoto photo = read_whole_photo(input, options_.location ? Location::keep : Location::drop);
    photo.pixels = turned_picture({photo.pixels}, job.recording.frames[frame].turn).bgr;
    paint_masks(photo.pixels, masks, options_.style);
    make_folder_of(output);
    const bool same_colours = write_whole_photo(output, photo);
    copy_file_time(input, output);

    const std::scoped_lock lock(mutex_);
    files_.note_written(output);
    summary_.extra_boxes += boxes;
    ++summary_.photos;
    ++summary_.frames;
    summary_.masked_frames += !masks.empty();
    without_profile_ += !same_colours;
    if (const Doubt* doubt = job.doubt_at(frame)) sheet_.add(shown_name(output), false, *doubt, photo.picture());
  }

  // `played` has the times that a player shows.
  void write_video(const std::string& name, const Recording& played, Redaction job) {
    const fs::path input = files_.folder / name, &output = files_.outputs.at(name);
    const int readable = job.count(Condition::usable), damaged = job.count(Condition::damaged);
    summary_.excluded_frames += job.count(Condition::excluded);
    if (readable == 0 && damaged == 0) return withdraw(output);
    if (readable == 0) throw Error(std::ranges::find(job.moments, Condition::damaged, &Moment::condition)->damage);
    const int boxes = boxes_.add_masks(name, played.frames, job.moments, job.plan.masks);

    ContactSheet sheet;
    int masked = 0;
    const auto edit = [&](VideoFrame& frame) {
      const std::vector<Mask>& masks = job.plan.masks.at(frame.number);
      paint_masks(frame, masks, options_.style);
      masked += !masks.empty();
      if (const Doubt* doubt = job.doubt_at(frame.number))
        sheet.add(shown_name(output), true, *doubt, {resized(to_bgr(frame.planes), frame.full_size), frame.full_size});
    };
    make_folder_of(output);
    const WrittenVideo written = rewrite_video(
        job.recording, output, edit, {.left_out = unusable_ranges(job.moments), .sound = options_.sound}, named(name));
    copy_file_time(input, output);

    sheet_.merge(sheet);
    files_.note_written(output);
    summary_.extra_boxes += boxes;
    ++summary_.videos;
    summary_.frames += written.frames;
    summary_.masked_frames += masked;
    summary_.spared_frames += job.plan.spared_frames;
    summary_.videos_with_sound += written.sound;
    summary_.notices.insert(summary_.notices.end(), written.notices.begin(), written.notices.end());
    if (job.recording.truncated || damaged > 0 || written.frames < readable) {
      summary_.partial.push_back(
          {name, std::format("it is cut short or damaged, and only its {} written",
                             counted(written.frames, "readable frame is", "readable frames are"))});
    }
  }

  // An earlier run may have written what is now left out.
  static void withdraw(const fs::path& output) {
    if (std::error_code absent; fs::is_regular_file(output, absent)) fs::remove(output);
  }

  template <typename Work>
  void attempt(const std::string& name, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      withdraw(files_.outputs.at(name));
      const std::scoped_lock lock(mutex_);
      summary_.failed.push_back({name, FailedFile::from_message(files_.folder / name, error.what()).cause});
    }
  }

  Progress named(const std::string& video) const {
    if (video.empty()) return progress_;
    return [this, video](std::string_view stage, std::size_t done, std::size_t total) {
      try {
        progress_(std::format("{}: {}", video, stage), done, total);
      } catch (const Error& stop) {
        throw std::runtime_error(stop.what());  // An Error would fail this one file, and the others would go on.
      }
    };
  }

  std::string shown_name(const fs::path& output) const {
    return output == files_.output ? output.filename() : output.lexically_relative(files_.output);
  }

  void add_notices() {
    const auto say_if = [&](bool holds, const std::string& notice) {
      if (holds) summary_.notices.push_back(notice);
    };
    const bool bundled = models_.kind == ModelSet::Kind::bundled;
    say_if(bundled,
           "The bundled detector misses small, turned and dark faces. Check every frame, or use --models standard.");
    say_if(!bundled && !models_.finds_bodies(),
           "These models find no bodies, so a head whose face was missed stays open.");
    say_if(options_.style != MaskStyle::solid,
           "Blur and pixels leave colours and shapes by which a person may be known. The default mask leaves none.");
    for (const std::string& who : options_.keep) {
      if (lacked_models_ && named_faces_.contains(who)) {
        summary_.notices.push_back(
            std::format("--keep {}: stays hidden in videos and in new footage, as other models made the study ({}). "
                        "Give those to --models.",
                        who, study_->models()->name));
      } else if (!found_.contains(who)) {
        summary_.notices.push_back(
            std::format("--keep {}: was never recognised surely enough to be kept. Try a clearer photo, taken at about "
                        "the same time.",
                        who));
      }
    }
    say_if(turned_frames_ > 0, std::format("{} taken upside down or on one side, and searched the right way up too.",
                                           counted(turned_frames_, "picture was", "pictures were")));
    say_if(without_profile_ > 0,
           std::format("The colour profile of {} could not be carried over, so colours may shift.",
                       counted(without_profile_, "photo")));
    const int strangers = files_.count_strangers();
    say_if(strangers > 0, std::format("{} also holds {} that this run did not write or check.", files_.output.string(),
                                      counted(strangers, "file")));
    if (!study_) return;
    if (!unplaced_.empty()) {
      summary_.notices.push_back(std::format(
          "The study's ranges on the clock cannot reach {} without a time or date, such as {}. If it lies in one, name "
          "it to `egotrack exclude`.",
          counted(unplaced_.size(), "recording"), unplaced_.front()));
    }
    const int unknown = files_.outputs.size() - known_files_;
    say_if(unknown > 0, std::format("The study does not know {}, so check that what it excludes is gone from them.",
                                    counted(unknown, "of the files", "of the files")));
  }

  RedactSummary conclude() {
    std::ranges::sort(summary_.failed, {}, &FailedFile::file);
    if (summary_.frames == 0) withdraw(files_.sheet);
    if (summary_.frames == 0 && summary_.failed.empty())
      throw Error(std::format("{}: the study excludes all of it, so nothing was written.", options_.input.string()));
    if (summary_.frames == 0) {
      const auto& [file, cause] = summary_.failed.front();
      throw Error(std::format("Nothing was written. {}: {}", file, cause));
    }
    make_folder_of(files_.sheet);
    write_whole_photo(files_.sheet, {sheet_.picture()});
    files_.note_written(files_.sheet);
    add_notices();
    summary_.output = files_.output;
    summary_.sheet = files_.sheet;
    summary_.skipped = files_.skipped;
    summary_.doubts = sheet_.tiles();
    summary_.models = models_.name;
    return std::move(summary_);
  }

  const RedactOptions& options_;
  const Progress& progress_;
  RedactFiles files_;
  ExtraBoxes boxes_;
  ModelSet models_;
  ClueFinder finder_;
  std::optional<StudyFacts> study_;
  StudyClocks clocks_;
  std::optional<Recogniser> recogniser_;
  Portraits portraits_, named_faces_;
  std::set<fs::path> excluded_stems_;  // Of photos.

  // For the notices.
  std::set<std::string> found_;        // Among those to keep.
  bool lacked_models_ = false;         // The study's were needed to recognise someone.
  std::vector<std::string> unplaced_;  // The first file of each recording that no range on the clock can reach.
  int known_files_ = 0, turned_frames_ = 0;

  std::mutex mutex_;  // For what follows, while photos are written side by side.
  ContactSheet sheet_;
  RedactSummary summary_;
  int without_profile_ = 0;
};

}  // namespace
}  // namespace egotrack::redaction

namespace egotrack {

RedactSummary redact(const RedactOptions& options, const Progress& progress) {
  cv::setNumThreads(0);  // oneTBB is the one pool.
  return redaction::Redactor(options, progress).run();
}

}  // namespace egotrack
