#include "egotrack/jobs/exclude.h"

#include <algorithm>
#include <format>
#include <map>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/erase.h"
#include "egotrack/jobs/exclusion_paths.h"
#include "egotrack/jobs/exclusion_rules.h"
#include "egotrack/jobs/intake.h"
#include "egotrack/jobs/link.h"
#include "egotrack/study/study_erasures.h"

namespace egotrack {
namespace {

// The frames that come back must be read, and their recordings tracked again.
void lift(Study& study, const ExcludeRequest& request) {
  std::vector<Exclusion> rules = exclusions_of(study);
  if (std::erase_if(rules, [&](const Exclusion& rule) { return rule.order == request.lift; }) == 0) {
    throw UsageError(std::format("There is no exclusion {}. `egotrack exclude {}` lists them.", *request.lift,
                                 request.study.string()));
  }
  std::map<RecordingId, std::vector<int>> staying;
  for (const RecordingEntry& entry : study.recordings()) {
    const Footage footage = study.footage(entry.id);
    staying[entry.id] = frames_under(rules, footage);
    if (staying[entry.id] == withdrawn_frames(study, entry.id) || !find_again(study, {&entry.id, 1}).empty()) continue;
    throw Error(std::format("This needs the footage of {}, which is no longer at {}. Put it back first.", entry.name,
                            entry.source.string()));
  }
  lift_exclusions(study, *request.lift);
  for (const auto& [id, frames] : staying) withdraw_frames(study, id, frames);
}

ExcludeSummary summarise(const Study& study) {
  ExcludeSummary summary;
  const std::vector<Exclusion> rules = exclusions_of(study);
  for (auto first = rules.begin(); first != rules.end();) {
    const auto end = std::ranges::upper_bound(rules, first->order, {}, &Exclusion::order);
    summary.orders.push_back({first->order, describe({first, end})});
    first = end;
  }
  for (const RecordingEntry& entry : study.recordings()) summary.frames += withdrawn_frames(study, entry.id).size();
  summary.notices = exclusion_notices(study, known_footage(study));
  return summary;
}

ExcludeSummary withdraw(const ExcludeRequest& request, std::optional<Study>& study) {
  std::vector<std::string> notices;
  const std::vector<Exclusion> rules = exclusions_for(request, study, notices);
  const bool is_new = !study;
  if (is_new) study.emplace(Study::open_to_write(request.study));
  save_exclusions(*study, rules);
  apply_exclusions(*study);
  compact(*study);
  if (study->models()) {
    link_study(*study);
    write_study_outputs(*study, request.study);
  }

  ExcludeSummary summary = summarise(*study);
  std::ranges::move(notices, std::back_inserter(summary.notices));
  const auto is_reached = [&](const RecordingEntry& entry) {
    return !frames_under(rules, study->footage(entry.id)).empty();
  };
  if (is_new) {
    summary.notices.push_back(std::format("There was no study at {}, so a new one was made.", request.study.string()));
  } else if (std::ranges::none_of(study->recordings(), is_reached)) {
    summary.notices.emplace_back("This exclusion covers none of the study's present frames. Check it, if it should.");
  }
  return summary;
}

}  // namespace

ExcludeSummary exclude(const ExcludeRequest& request, const Progress& progress) try {
  const bool withdraws = !request.paths.empty() || !request.from.empty() || !request.to.empty();
  if (withdraws && request.lift) throw UsageError("--lift takes an exclusion back. Use it alone.");
  if (!withdraws && !Study::exists(request.study))
    Study::open_to_read(request.study);  // Which says that there is none.
  Study::check_place(request.study);
  std::optional<Study> study;
  if (Study::exists(request.study)) study.emplace(Study::open_to_write(request.study));
  if (!withdraws && !request.lift) return summarise(*study);
  if (study) refuse_if_stripped(*study, request.study);

  if (withdraws) return withdraw(request, study);

  lift(*study, request);
  const ExcludeSummary summary = summarise(*study);
  const bool has_results = study->models().has_value();
  study.reset();
  if (has_results) track({.study = request.study}, progress);
  return summary;
} catch (...) {
  Study::rethrow_explained(request.study);
}

}  // namespace egotrack
