// Puts a run's recordings on the wearer's clock.
#include <algorithm>
#include <limits>

#include "egotrack/jobs/intake_drafts.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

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

}  // namespace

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

}  // namespace egotrack
