#include "egotrack/jobs/merge.h"

#include <algorithm>
#include <format>
#include <map>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/erase.h"
#include "egotrack/jobs/exclude.h"
#include "egotrack/jobs/exclusion_rules.h"
#include "egotrack/jobs/footage.h"
#include "egotrack/jobs/link.h"
#include "egotrack/jobs/merge_fit.h"
#include "egotrack/jobs/track_steps.h"
#include "egotrack/people/decision.h"
#include "egotrack/study/study_erasures.h"
#include "egotrack/study/study_merge.h"
#include "egotrack/study/study_review.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// A finished recording of a part. Parts are opened one at a time, as there may be thousands.
struct Offer {
  fs::path part;
  RecordingId in_part{};
  Footage footage;
  std::optional<RecordingId> in_study;
};

[[noreturn]] void refuse_part(const fs::path& part, const std::string& reason) {
  throw Error(
      std::format("{} {}, and cannot be merged. Give its footage to egotrack track instead.", part.string(), reason));
}

std::vector<Offer> offers_of(const MergeRequest& request, std::vector<FailedFile>& unfinished) {
  std::vector<Offer> offers;
  for (const fs::path& folder : request.parts) {
    if (resolved(folder) == resolved(request.study)) {
      throw UsageError(std::format("{} is both a part and the study. Name it only after -o.", folder.string()));
    }
    std::optional<Study> part;
    try {
      part.emplace(Study::open_to_read(folder));
    } catch (const Error& error) {
      unfinished.push_back(FailedFile::from_message(folder.string(), error.what()));
      continue;
    }
    refuse_if_stripped(*part, folder);
    if (!part->decisions().empty() || !forgotten_people(*part).empty() || has_codes(*part)) {
      refuse_part(folder, "holds decisions of its own, which would be lost");
    }
    for (const RecordingEntry& entry : part->recordings()) {
      if (entry.tracked) offers.push_back({folder, entry.id, part->footage(entry.id)});
      if (!entry.tracked) unfinished.push_back({folder.string(), std::format("{} is unfinished.", entry.name)});
    }
  }
  return offers;
}

// A study that has only exclusions, or nothing, becomes like its first part.
void adopt_analysis(Study& study, const Study& part) {
  if (study.models()) return;
  study.save_settings(part.settings(), false);
  study.save_models(*part.models(), false);
}

// Finds those that the study has, and drops any that repeats an earlier one.
void recognise_offers(std::vector<Offer>& offers, const Study& study) {
  const std::vector<RecordingEntry> entries = study.recordings();
  FootageIndex known, offered;
  for (const RecordingEntry& entry : entries) known.add(study.footage(entry.id));
  std::vector<Offer> distinct;
  for (Offer& offer : offers) {
    const auto held = known.find(offer.footage), repeated = offered.find(offer.footage);
    if ((held && !same_frames(offer.footage, study.footage(entries[*held].id))) ||
        (repeated && !same_frames(offer.footage, distinct[*repeated].footage))) {
      refuse_part(offer.part, std::format("has {} with other files or times", offer.footage.recording.name));
    }
    if (repeated) continue;
    if (held) offer.in_study = entries[*held].id;
    offered.add(offer.footage);
    distinct.push_back(std::move(offer));
  }
  offers = std::move(distinct);
}

void check_offer(const Offer& offer, const Study& study) {
  const Study part = Study::open_to_read(offer.part);
  if (const auto reason = other_analysis(part, study)) refuse_part(offer.part, *reason);
  if (!std::ranges::includes(frames_under(exclusions_of(study), offer.footage),
                             frames_under(exclusions_of(part), offer.footage))) {
    refuse_part(offer.part, "withdraws frames that the study does not");
  }
  if (!offer.in_study) return;
  if (const auto reason = other_orders(part, offer.in_part, study, *offer.in_study)) refuse_part(offer.part, *reason);
}

// Returns the recordings that the study lacked. What it has finished stays as it is.
std::map<RecordingId, WorkDone> take_offers(std::vector<Offer>& offers, Study& study, const Progress& progress) {
  const std::vector<RecordingId> finished = study.tracked_recordings();
  std::erase_if(offers, [&](const Offer& offer) { return std::ranges::count(finished, offer.in_study) > 0; });
  for (Offer& offer : offers) {
    if (offer.in_study) study.update_footage(*offer.in_study, offer.footage);  // The part may have turned its frames.
    if (!offer.in_study) offer.in_study = study.add_footage(offer.footage);
  }
  apply_exclusions(study);
  std::map<RecordingId, WorkDone> taken;
  bool erased = false;
  for (std::size_t done = 0; const Offer& offer : offers) {
    progress("Merging", done++, offers.size());
    const RecordingId id = *offer.in_study;
    const std::vector<int> withdrawn = withdrawn_frames(study, id);
    copy_recording(Study::open_to_read(offer.part), offer.in_part, study, id);
    erased = erased || withdrawn_frames(study, id) != withdrawn;
    withdraw_frames(study, id, withdrawn);
    taken[id] = {static_cast<int>(offer.footage.stamps.size()), true};
  }
  progress("Merging", offers.size(), offers.size());
  if (erased) compact(study);
  return taken;
}

}  // namespace

TrackSummary merge(const MergeRequest& request, const Progress& progress) try {
  Study::check_place(request.study);
  std::vector<FailedFile> unfinished;
  std::vector<Offer> offers = offers_of(request, unfinished);
  if (offers.empty() && !(Study::exists(request.study) && Study::open_to_write(request.study).models())) {
    if (unfinished.empty()) throw UsageError("Nothing has been tracked yet. Name a finished part to merge.");
    throw Error(std::format("No part is finished. {}: {}", unfinished.front().file, unfinished.front().cause));
  }

  Study study = Study::open_to_write(request.study);
  if (!offers.empty()) {
    refuse_if_stripped(study, request.study);
    adopt_analysis(study, Study::open_to_read(offers.front().part));
  }
  recognise_offers(offers, study);
  for (const Offer& offer : offers) check_offer(offer, study);
  const auto taken = take_offers(offers, study, progress);
  link_study(study);
  return conclude_run(study, request.study, taken, unfinished);
} catch (...) {
  Study::rethrow_explained(request.study);
}

}  // namespace egotrack
