#include "egotrack/jobs/redact.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <mutex>
#include <opencv2/core/utility.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/redact_files.h"
#include "egotrack/jobs/redact_keep.h"
#include "egotrack/jobs/redact_study.h"
#include "egotrack/media/photo_stream.h"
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
    learn_who_is_kept();
  }

  RedactSummary run() {
    for (const std::vector<std::string>& photos : files_.streams)
      write_photos(decide(scan_photo_stream(PhotoFiles{.folder = files_.folder, .files = photos})));
    for (const std::string& video : files_.videos) {
      attempt(video, [&] {
        Recording recording = scan_video(files_.folder / video);
        write_video(video, decide(std::move(recording), video));
      });
    }
    return conclude();
  }

 private:
  void learn_who_is_kept() {
    std::vector<std::string> names;
    for (const std::string& kept : options_.keep) {
      if (std::error_code no_path; fs::exists(kept, no_path)) {
        std::ranges::copy(recogniser().read_portraits(kept), std::back_inserter(portraits_));
      } else if (options_.study.empty()) {
        throw UsageError(std::format("--keep {}: there is no such photo. For a name, add --study.", kept));
      } else {
        names.push_back(kept);
      }
    }
    if (options_.study.empty()) return;
    study_.emplace(options_.study, names);
    named_faces_ = study_->known_faces(models_);
  }

  const Recogniser& recogniser() { return recogniser_ ? *recogniser_ : recogniser_.emplace(models_); }

  std::vector<KeptFaces> find_kept(const Recording& recording, std::span<const Moment> moments,
                                   const Progress& progress) {
    const auto is_in_study = [&](const Frame& frame) { return study_->knows(recording.folder / frame.file); };
    const std::span files(recording.frames.data(), recording.medium == Medium::photos ? recording.frames.size() : 1);
    const bool studied = study_ && std::ranges::any_of(files, is_in_study);
    std::vector<KeptFaces> kept;
    if (!portraits_.empty()) kept.push_back(recogniser().find(portraits_, recording, moments, progress));
    if (studied && recording.medium != Medium::video) {
      kept.push_back(study_->kept_faces(recording));
    } else if (!named_faces_.empty()) {
      kept.push_back(recogniser().find(named_faces_, recording, moments, progress));
      if (studied) study_->confirm(recording, kept.back());
    }
    return kept;
  }

  // `video` is the input's name, unless the recording is of photos.
  Redaction decide(Recording recording, const std::string& video = {}) {
    const Progress progress = named(video);
    const std::vector<bool> excluded =
        study_ ? study_->excluded(recording) : std::vector<bool>(recording.frames.size());
    std::vector<Moment> moments = survey(recording, excluded, finder_, progress);
    const std::vector<Trail> trails = find_trails(moments);
    const std::vector<KeptFaces> kept = find_kept(recording, moments, progress);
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
    boxes_.add_masks(name, {&job.recording.frames[frame], 1}, {&moment, 1}, {&masks, 1});

    WholePhoto photo = read_whole_photo(input, options_.location ? Location::keep : Location::drop);
    paint_masks(photo.pixels, masks, options_.style);
    make_folder_of(output);
    const bool same_colours = write_whole_photo(output, photo);
    copy_file_time(input, output);

    const std::scoped_lock lock(mutex_);
    ++summary_.photos;
    ++summary_.frames;
    summary_.masked_frames += !masks.empty();
    without_profile_ += !same_colours;
    if (const Doubt* doubt = job.doubt_at(frame)) sheet_.add(shown_name(output), false, *doubt, photo.picture());
  }

  void write_video(const std::string& name, Redaction job) {
    const fs::path input = files_.folder / name, &output = files_.outputs.at(name);
    const int readable = job.count(Condition::usable), damaged = job.count(Condition::damaged);
    summary_.excluded_frames += job.count(Condition::excluded);
    if (readable == 0 && damaged == 0) return withdraw(output);
    if (readable == 0) throw Error(std::ranges::find(job.moments, Condition::damaged, &Moment::condition)->damage);
    boxes_.add_masks(name, job.recording.frames, job.moments, job.plan.masks);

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
        input, output, edit, {.left_out = unusable_ranges(job.moments), .sound = options_.sound}, named(name));
    copy_file_time(input, output);

    sheet_.merge(sheet);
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

  // An earlier run may have written what is now excluded.
  static void withdraw(const fs::path& output) { fs::remove(output); }

  template <typename Work>
  void attempt(const std::string& name, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex_);
      summary_.failed.push_back({name, error.what()});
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
    say_if(
        !options_.keep.empty() && summary_.spared_frames == 0,
        "Nobody was recognised surely enough to be kept. Give --keep a clearer photo, taken at about the same time.");
    say_if(without_profile_ > 0,
           std::format("The colour profile of {} could not be carried over, so colours may shift.",
                       counted(without_profile_, "photo")));
    const int strangers = files_.count_strangers();
    say_if(strangers > 0, std::format("{} also holds {} that this run did not write or check.", files_.output.string(),
                                      counted(strangers, "file")));
    if (!study_) return;
    const int unknown = std::ranges::count_if(
        files_.inputs(), [&](const std::string& name) { return !study_->knows(files_.folder / name); });
    say_if(unknown > 0, std::format("The study does not know {}, so check that what it excludes is gone from them.",
                                    counted(unknown, "of the files", "of the files")));
  }

  RedactSummary conclude() {
    std::ranges::sort(summary_.failed, {}, &FailedFile::file);
    if (summary_.frames == 0 && summary_.failed.empty())
      throw Error(std::format("{}: the study excludes all of it, so nothing was written.", options_.input.string()));
    if (summary_.frames == 0) {
      const auto& [file, cause] = summary_.failed.front();
      throw Error(std::format("Nothing was written. {}: {}", file, cause));
    }
    make_folder_of(files_.sheet);
    write_whole_photo(files_.sheet, {sheet_.picture()});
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
  std::optional<Recogniser> recogniser_;
  std::vector<MeanFace> portraits_, named_faces_;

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
