#include "egotrack/jobs/redact_writer.h"

#include <tbb/parallel_for.h>

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/media/pictures.h"
#include "egotrack/media/video.h"
#include "egotrack/media/whole_photo.h"
#include "egotrack/output/wording.h"

namespace egotrack::redaction {
namespace {

namespace fs = std::filesystem;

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

// An earlier run may have written what is now left out.
void take_back(const fs::path& output) {
  if (std::error_code absent; fs::is_regular_file(output, absent)) fs::remove(output);
}

}  // namespace

CopyWriter::CopyWriter(const RedactOptions& options, const RedactFiles& files)
    : options_(options),
      files_(files),
      boxes_(options.boxes.empty() ? ExtraBoxes() : ExtraBoxes(options.boxes, files.inputs())),
      summary_{
          .output = files.output, .sheet = files.sheet, .failed = files.card.unreadable, .skipped = files.skipped} {}

void CopyWriter::write_photos(Redaction job, const Progress& progress) {
  std::size_t done = 0;
  tbb::parallel_for<int>(0, job.moments.size(), [&](int frame) {
    attempt(job.recording.frames[frame].file, [&] { write_photo(job, frame); });
    const std::scoped_lock lock(mutex_);
    progress("Writing", ++done, job.moments.size());
  });
  summary_.excluded_frames += job.count(Condition::excluded);
  summary_.spared_frames += job.plan.spared_frames;
}

void CopyWriter::write_photo(Redaction& job, int frame) {
  const std::string& name = job.recording.frames[frame].file;
  const fs::path input = files_.folder / name, &output = files_.outputs.at(name);
  const Moment& moment = job.moments[frame];
  if (moment.condition == Condition::damaged) throw Error(moment.damage);
  if (moment.condition == Condition::excluded) return take_back(output);
  std::vector<Mask>& masks = job.plan.masks[frame];
  const int boxes = boxes_.add_masks(name, {&job.recording.frames[frame], 1}, {&moment, 1}, {&masks, 1});

  WholePhoto photo = read_whole_photo(input, options_.location ? Location::keep : Location::drop);
  photo.pixels = turned_picture({photo.pixels}, job.recording.frames[frame].turn).bgr;
  paint_masks(photo.pixels, masks, options_.style);
  make_folder_of(output);
  const bool same_colours = write_whole_photo(output, photo);
  copy_file_time(input, output);

  const std::scoped_lock lock(mutex_);
  files_.ledger.note_written(output);
  summary_.extra_boxes += boxes;
  ++summary_.photos;
  ++summary_.frames;
  summary_.masked_frames += !masks.empty();
  without_profile_ += !same_colours;
  if (const Doubt* doubt = job.doubt_at(frame)) sheet_.add(shown_name(output), false, *doubt, photo.picture());
}

void CopyWriter::write_video(const std::string& name, const Recording& played, Redaction job,
                             const Progress& progress) {
  const fs::path input = files_.folder / name, &output = files_.outputs.at(name);
  const int readable = job.count(Condition::usable), damaged = job.count(Condition::damaged);
  summary_.excluded_frames += job.count(Condition::excluded);
  if (readable == 0 && damaged == 0) return take_back(output);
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
      job.recording, output, edit, {.left_out = unusable_ranges(job.moments), .sound = options_.sound}, progress);
  copy_file_time(input, output);

  sheet_.merge(sheet);
  files_.ledger.note_written(output);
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

void CopyWriter::attempt(const std::string& name, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    take_back(files_.outputs.at(name));
    const std::scoped_lock lock(mutex_);
    summary_.failed.push_back({name, FailedFile::from_message(files_.folder / name, error.what()).cause});
  }
}

std::string CopyWriter::shown_name(const fs::path& output) const {
  return output == files_.output ? output.filename() : output.lexically_relative(files_.output);
}

RedactSummary CopyWriter::finish() {
  std::ranges::sort(summary_.failed, {}, &FailedFile::file);
  if (summary_.frames == 0) {
    take_back(files_.sheet);
    if (summary_.failed.empty())
      throw Error(std::format("{}: the study excludes all of it, so nothing was written.", options_.input.string()));
    throw Error(std::format("Nothing was written. {}: {}", summary_.failed[0].file, summary_.failed[0].cause));
  }
  make_folder_of(files_.sheet);
  write_whole_photo(files_.sheet, {sheet_.picture()});
  files_.ledger.note_written(files_.sheet);
  summary_.doubts = sheet_.tiles();
  if (without_profile_ > 0) {
    summary_.notices.push_back(std::format("The colour profile of {} could not be carried over, so colours may shift.",
                                           counted(without_profile_, "photo")));
  }
  if (const int strangers = files_.count_strangers(); strangers > 0) {
    summary_.notices.push_back(std::format("{} also holds {} that this run did not write or check.",
                                           files_.output.string(), counted(strangers, "file")));
  }
  return std::move(summary_);
}

}  // namespace egotrack::redaction
