// From the videos at a run's sources to its recordings.

#include <algorithm>
#include <map>
#include <set>

#include "egotrack/core/video_parts.h"
#include "egotrack/jobs/footage_likeness.h"
#include "egotrack/jobs/intake_drafts.h"
#include "egotrack/media/video.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kVideoHeadBytes = 4096;

// One file of a video recording.
struct VideoPart {
  fs::path file;
  std::int64_t bytes = 0;
  int frames = 0;
  std::optional<double> named_s;
  std::optional<std::size_t> head;  // Nothing if the file is no longer there.
};
using VideoParts = std::vector<VideoPart>;

VideoParts video_parts_of(const Recording& recording, const std::vector<FileStamp>& stamps) {
  VideoParts parts;
  for (const auto& [name, frames] : parts_of(recording)) {
    const fs::path file = recording.folder / name;
    const std::int64_t bytes = stamps[frames.begin].bytes;
    parts.push_back({file, bytes, frames.size(), find_date_and_time(file.stem()),
                     FileStamp::of(file).bytes == bytes ? content_mark(file, kVideoHeadBytes) : std::nullopt});
  }
  return parts;
}

// Whether `part` is `whole`, or what a copy that was stopped has left of it.
bool repeats(const VideoPart& part, const VideoPart& whole) {
  if (part.bytes > whole.bytes || (part.named_s && whole.named_s && part.named_s != whole.named_s)) return false;
  if (part.head && whole.head)
    return part.head == whole.head && content_mark(part.file, part.bytes) == content_mark(whole.file, part.bytes);
  // Two recordings with equal sizes and equal numbers of frames are one, unless their codec has a fixed rate.
  const bool same_name = part.file.filename() == whole.file.filename();
  return part.bytes == whole.bytes && part.bytes > 0 && (same_name || (part.frames == whole.frames && part.frames > 1));
}

const VideoPart* original_of(const VideoPart& part, const VideoParts& among) {
  const auto found = std::ranges::find_if(among, [&](const VideoPart& other) { return repeats(part, other); });
  return found == among.end() ? nullptr : &*found;
}

bool all_lie_in(const VideoParts& parts, const VideoParts& among) {
  return std::ranges::all_of(parts, [&](const VideoPart& part) { return original_of(part, among); });
}

std::int64_t bytes_of(const VideoParts& parts) {
  std::int64_t sum = 0;
  for (const VideoPart& part : parts) sum += part.bytes;
  return sum;
}

// A broken copy may be replaced by a whole one. Another video of the same name has another size and another start.
bool is_same_video(const Footage& before, const Draft& now) {
  const Recording& old = before.recording;
  if (before.stamps.front().bytes == now.footage.stamps.front().bytes || !old.timed()) return true;
  if (!old.dated && !old.truncated) return false;
  const Zone zone = old.utc_offset_s ? Zone(*old.utc_offset_s) : Zone();
  const Frame start = on_wearers_clock(now.take, old.given, zone).frames.front();
  return old.frames.front().time_s == start.time_s && old.frames.front().time_source == start.time_source;
}

// Format 2 did not keep the interval, but its frames show it.
CameraSettings settings_of(const Recording& known, const Take& take) {
  CameraSettings given = known.given;
  if (known.medium == Medium::time_lapse && take.recording.medium == Medium::video && !given.interval_s &&
      known.frames.size() > 1)
    given.interval_s = known.frames[1].time_s - known.frames[0].time_s;
  return given;
}

// Chapters that were copied off a card a few at a time can be partly new.
void leave_out(const std::set<std::string>& files, Draft& draft) {
  Recording& recording = draft.take.recording;
  std::erase_if(recording.frames, [&](const Frame& frame) { return files.contains(frame.file); });
  draft.footage.stamps = stamps_of(recording);
  if (recording.frames.empty()) return;
  draft.footage.source = recording.folder / recording.frames.front().file;
  recording.name = draft.footage.source.stem();
}

class VideoDrafter {
 public:
  explicit VideoDrafter(std::span<const KnownFootage> known) {
    for (const KnownFootage& one : known) {
      if (one.footage.recording.medium == Medium::photos) continue;
      unclaimed_.emplace(&one, video_parts_of(one.footage.recording, one.footage.stamps));
      known_sources_.insert(one.footage.source);
    }
  }

  // Where a recording of the study begins at a later chapter, it stays one of its own.
  void add(const Source& source, const ReadVideo& read) {
    const Recording& recording = read.take.recording;
    std::vector<int> starts;
    for (const auto& [file, frames] : parts_of(recording)) {
      if (starts.empty() || known_sources_.contains(recording.folder / file)) starts.push_back(frames.begin);
    }
    starts.push_back(recording.frames.size());
    for (std::size_t run = 1; run < starts.size(); ++run) add(source, read, {starts[run - 1], starts[run]});
  }

  void recognise_in_place() {
    for (Candidate& video : videos_) {
      claim(video, [&](const Footage& known, const VideoParts&) {
        return known.source == video.draft.footage.source && is_same_video(known, video.draft);
      });
    }
  }

  // A known video gives way to another that holds all of it, if it is gone itself or the other holds more.
  void recognise_moved_and_copied() {
    std::vector<Candidate*> by_size;
    VideoParts originals;
    by_size.reserve(videos_.size());
    for (Candidate& video : videos_) by_size.push_back(&video);
    std::ranges::stable_sort(by_size, {}, [](const Candidate* video) {
      return std::tuple(!video->draft.known, -bytes_of(video->parts), video->draft.from,
                        video->parts[0].file.native().size());
    });
    for (Candidate* video : by_size) {
      claim(*video, [&](const Footage& known, const VideoParts& parts) {
        return all_lie_in(parts, video->parts) && (bytes_of(parts) < bytes_of(video->parts) || is_gone(known));
      });
    }
    for (const auto& [known, parts] : unclaimed_) std::ranges::copy(parts, std::back_inserter(originals));
    for (Candidate* video : by_size) {
      std::set<std::string> copied;
      for (const VideoPart& part : video->parts) {
        const VideoPart* original = video->draft.known ? nullptr : original_of(part, originals);
        if (!original) continue;
        copies_.push_back({part.file, original->file});
        copied.insert(part.file.filename());
      }
      for (const VideoPart& part : video->parts) {
        if (!copied.contains(part.file.filename())) originals.push_back(part);
      }
      if (!copied.empty()) leave_out(copied, video->draft);
    }
  }

  Drafts finish(const CameraOptions& options, NewFiles new_files) {
    Drafts drafts{.copies = std::move(copies_)};
    for (Candidate& video : videos_) {
      Draft& draft = video.draft;
      if (draft.footage.stamps.empty() || (!draft.known && new_files == NewFiles::left)) continue;
      draft.given = with_options(
          draft.known ? settings_of(draft.known->footage.recording, draft.take) : CameraSettings{}, options);
      drafts.recordings.push_back(std::move(draft));
    }
    return drafts;
  }

 private:
  struct Candidate {
    Draft draft;
    VideoParts parts;
  };

  // A video may be named, and lie in a folder that is.
  void add(const Source& source, const ReadVideo& read, FrameRange own) {
    const Recording& recording = read.take.recording;
    const fs::path file = recording.folder / recording.frames[own.begin].file;
    if (!seen_.insert(file).second) return;
    Draft draft{.from = &source, .take = read.take, .footage = {.source = file, .stamps = read.stamps}};
    std::set<std::string> others;
    for (const FilePart& part : parts_of(recording)) {
      if (part.frames.begin < own.begin || part.frames.begin >= own.end) others.insert(part.file);
    }
    if (!others.empty()) leave_out(others, draft);
    VideoParts parts = video_parts_of(draft.take.recording, draft.footage.stamps);
    videos_.push_back({std::move(draft), std::move(parts)});
  }

  template <typename Fits>
  void claim(Candidate& video, Fits fits) {
    if (video.draft.known) return;
    const auto known =
        std::ranges::find_if(unclaimed_, [&](const auto& one) { return fits(one.first->footage, one.second); });
    if (known == unclaimed_.end()) return;
    video.draft.known = known->first;
    unclaimed_.erase(known);
  }

  std::map<const KnownFootage*, VideoParts> unclaimed_;
  std::set<fs::path> known_sources_, seen_;
  std::vector<Candidate> videos_;
  std::vector<CopiedFile> copies_;
};

}  // namespace

Drafts draft_videos(std::span<const Source> sources, const CameraOptions& options, std::span<const KnownFootage> known,
                    NewFiles new_files) {
  if (std::ranges::all_of(sources, [](const Source& source) { return source.videos.empty(); })) return {};
  VideoDrafter drafter(known);
  for (const Source& source : sources) {
    for (const ReadVideo& video : source.videos) drafter.add(source, video);
  }
  drafter.recognise_in_place();
  if (new_files == NewFiles::taken) drafter.recognise_moved_and_copied();
  return drafter.finish(options, new_files);
}

}  // namespace egotrack
