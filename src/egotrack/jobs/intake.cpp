#include "egotrack/jobs/intake.h"

#include <algorithm>
#include <format>
#include <limits>
#include <map>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/intake_drafts.h"
#include "egotrack/media/written_time.h"
#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

struct AssumedZone {
  Zone zone;
  std::string whose = "this computer's";
};

// Photos in local time and video in UTC meet on one clock only in the wearer's zone, so a recording that knows it lends
// it: one that states it within a day, or else the nearest that was given one.
AssumedZone zone_near(double utc_s, const std::vector<const Recording*>& others) {
  AssumedZone assumed;
  double nearest_s = std::numeric_limits<double>::infinity();
  for (const Recording* other : others) {
    if (!other->utc_offset_s) continue;
    const double offset_s = *other->utc_offset_s;
    const double start_s = other->frames.front().time_s - offset_s, end_s = other->frames.back().time_s - offset_s;
    const double apart_s = std::max({start_s - utc_s, utc_s - end_s, 0.0});
    if (apart_s >= nearest_s || (other->given.zone.empty() && apart_s > kSecondsPerDay)) continue;
    nearest_s = apart_s;
    // Where the computer's zone fits, it also knows when summer time begins.
    assumed = {zone_of(other->given, Zone().offset_s(start_s) == offset_s ? Zone() : Zone(offset_s)),
               "that of " + other->name};
  }
  return assumed;
}

// A video's times rest on the zone that was assumed, and on the program that read it, when it was added.
bool keeps_its_times(const Draft& draft, const CameraOptions& options) {
  if (!draft.known || !options.empty() || draft.take.recording.medium == Medium::photos) return false;
  const Footage& known = draft.known->footage;
  return known.recording.timed() &&
         std::ranges::equal(known.stamps, draft.footage.stamps, {}, &FileStamp::bytes, &FileStamp::bytes);
}

Recording as_it_was(const Draft& draft) {
  Recording recording = draft.known->footage.recording;
  recording.folder = draft.take.recording.folder;
  for (std::size_t i = 0; i < recording.frames.size(); ++i)
    recording.frames[i].file = draft.take.recording.frames[i].file;
  return recording;
}

class Clocks {
 public:
  Clocks(const CameraOptions& options, std::span<const KnownFootage> known) : options_(options), known_(known) {}

  static bool needs_zone(const Draft& draft) { return draft.take.in_utc && draft.given.zone.empty(); }

  void lend_zone(const Recording& recording) { lenders_.push_back(&recording); }

  FoundFootage finish(Draft draft) const {
    FoundFootage found{.time_origin = draft.take.time_origin};
    if (draft.known) {
      found.id = draft.known->id;
      draft.take.recording.name = draft.known->footage.recording.name;
    }
    const auto earlier_s = draft.known && !options_.zone ? draft.known->footage.recording.utc_offset_s : std::nullopt;
    Recording& recording = draft.footage.recording;
    if (keeps_its_times(draft, options_)) {
      recording = as_it_was(draft);
    } else if (!needs_zone(draft) || earlier_s) {
      recording = on_wearers_clock(std::move(draft.take), draft.given, Zone(earlier_s.value_or(0)));
    } else {
      const double start_s = draft.take.recording.frames.front().time_s + draft.given.clock_offset_s.value_or(0);
      const AssumedZone assumed = zone_near(start_s, lenders_to(draft));
      recording = on_wearers_clock(std::move(draft.take), draft.given, assumed.zone);
      found.assumed_zone = assumed.whose;
    }
    found.footage = std::move(draft.footage);
    return found;
  }

 private:
  // A study does not note which offsets were only assumed. Those of EXIF, and those that were given, were not.
  std::vector<const Recording*> lenders_to(const Draft& draft) const {
    std::vector<const Recording*> lenders = lenders_;
    for (const KnownFootage& other : known_) {
      const Recording& recording = other.footage.recording;
      const bool stated = recording.frames.front().time_source == TimeSource::exif;
      const bool given = !recording.given.zone.empty() && !options_.zone;
      if (&other != draft.known && (recording.given.zone.empty() ? stated : given)) lenders.push_back(&recording);
    }
    return lenders;
  }

  const CameraOptions& options_;
  std::span<const KnownFootage> known_;
  std::vector<const Recording*> lenders_;
};

// As the study will number them.
void name_apart(std::vector<Draft>& drafts, std::span<const KnownFootage> known) {
  std::set<std::string> taken;
  for (const KnownFootage& one : known) taken.insert(one.footage.recording.name);
  std::map<std::string, int> last_number;
  for (Draft& draft : drafts) {
    std::string& name = draft.take.recording.name;
    for (const std::string wanted = name; !draft.known && !taken.insert(name).second;)
      name = std::format("{}-{}", wanted, ++last_number.try_emplace(wanted, 1).first->second);
  }
}

std::vector<FoundFootage> on_one_clock(std::vector<Draft> drafts, const CameraOptions& options,
                                       std::span<const KnownFootage> known) {
  Clocks clocks(options, known);
  std::vector<FoundFootage> found(drafts.size());
  std::vector<std::size_t> in_utc;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (Clocks::needs_zone(drafts[i])) {
      in_utc.push_back(i);
    } else {
      found[i] = clocks.finish(std::move(drafts[i]));
      clocks.lend_zone(found[i].footage.recording);
    }
  }
  for (const std::size_t i : in_utc) found[i] = clocks.finish(std::move(drafts[i]));
  return found;
}

void note_copies(Intake& intake) {
  constexpr std::size_t kListedFolders = 5;
  std::map<fs::path, std::vector<const CopiedFile*>> by_folder;
  for (const CopiedFile& copy : intake.copies) by_folder[copy.file.parent_path()].push_back(&copy);
  std::size_t listed = 0, told = 0;
  for (const auto& [folder, copies] : by_folder) {
    if (listed++ == kListedFolders) break;
    told += copies.size();
    const auto& [file, original] = *copies.front();
    intake.notices.push_back(
        copies.size() == 1
            ? std::format("Skipped as a copy: {}, which repeats {}.", file.string(), original.string())
            : std::format("Skipped as copies: {} in {}, which repeat those in {}.", counted(copies.size(), "file"),
                          folder.string(), original.parent_path().string()));
  }
  if (told == intake.copies.size()) return;
  intake.notices.push_back(std::format("Skipped as copies: {} in other folders. `egotrack scan --files` lists them.",
                                       counted(intake.copies.size() - told, "more file")));
}

void note_assumed_zones(Intake& intake) {
  std::map<std::pair<std::string, double>, std::vector<std::string>> by_zone;
  for (const FoundFootage& found : intake.recordings) {
    const Recording& recording = found.footage.recording;
    if (!found.assumed_zone.empty()) by_zone[{found.assumed_zone, *recording.utc_offset_s}].push_back(recording.name);
  }
  for (const auto& [zone, names] : by_zone) {
    intake.notices.push_back(
        std::format("{} the time in UTC, and the wearer's zone was taken to be {}, UTC{}. For another, give, say, "
                    "--zone Asia/Tokyo.",
                    names.size() == 1 ? names[0] + " tells"
                                      : std::format("{} and {} tell", names[0], counted(names.size() - 1, "other")),
                    zone.first, offset_text(zone.second)));
  }
}

void note_unused_options(const CameraOptions& options, Intake& intake) {
  for (const FoundFootage& found : intake.recordings) {
    const Recording& recording = found.footage.recording;
    const TimeSource source = recording.frames.front().time_source;
    const bool paced = source == TimeSource::interval || source == TimeSource::elapsed;
    if (options.interval && recording.given.interval_s && recording.medium == Medium::photos && !paced) {
      intake.notices.push_back(
          std::format("The photos of {} have times of their own, so --interval is not used for them.", recording.name));
    }
    if (options.clock_offset && recording.given.clock_offset_s && !recording.has_clock()) {
      intake.notices.push_back(
          std::format("{} does not tell the time of day, so --clock-offset is not used for it.", recording.name));
    }
  }
}

}  // namespace

Intake take_in(std::span<const Source> sources, const CameraOptions& options, std::span<const KnownFootage> known,
               NewFiles new_files) {
  Drafts drafts = draft_photos(sources, options, known, new_files);
  Drafts videos = draft_videos(sources, options, known, new_files);
  std::ranges::move(videos.recordings, std::back_inserter(drafts.recordings));
  std::ranges::move(videos.copies, std::back_inserter(drafts.copies));
  std::ranges::stable_sort(drafts.recordings, {}, &Draft::from);
  name_apart(drafts.recordings, known);

  Intake intake{.copies = std::move(drafts.copies)};
  for (const Source& source : sources) std::ranges::copy(source.card.notices, std::back_inserter(intake.notices));
  for (const Draft& draft : drafts.recordings)
    std::ranges::copy(draft.take.notices, std::back_inserter(intake.notices));
  intake.recordings = on_one_clock(std::move(drafts.recordings), options, known);
  note_copies(intake);
  note_assumed_zones(intake);
  note_unused_options(options, intake);
  return intake;
}

std::vector<FoundFootage> find_again(const Study& study, std::span<const RecordingId> ids,
                                     const CameraOptions& options) {
  std::vector<FoundFootage> found;
  std::set<fs::path> to_read;
  std::set<RecordingId> changed;
  for (const RecordingId id : ids) {
    Footage footage = study.footage(id);
    if (options.empty() && !is_gone(footage) && stamps_of(footage.recording) == footage.stamps) {
      found.push_back({std::move(footage), id});
    } else {
      to_read.insert(footage.source);
      changed.insert(id);
    }
  }
  if (changed.empty()) return found;

  std::vector<Source> sources;
  for (const fs::path& path : to_read) {
    try {
      Source source = read_source(path);
      // The photos of a folder that cannot be opened would be taken for deleted.
      const auto is_folder = [](const FailedFile& closed) { return !fs::is_regular_file(closed.file); };
      if (std::ranges::none_of(source.card.unreadable, is_folder)) sources.push_back(std::move(source));
    } catch (const Error&) {
      continue;
    }
  }
  for (FoundFootage& one : take_in(sources, options, known_footage(study), NewFiles::left).recordings) {
    if (changed.contains(*one.id)) found.push_back(std::move(one));
  }
  std::ranges::sort(found, {}, &FoundFootage::id);
  return found;
}

}  // namespace egotrack
