#include "egotrack/jobs/eval_intervals.h"

#include <algorithm>
#include <format>

#include "egotrack/core/assignment.h"
#include "egotrack/core/errors.h"
#include "egotrack/jobs/eval.h"
#include "egotrack/jobs/eval_placing.h"
#include "egotrack/jobs/track_settings.h"
#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

constexpr int kMostCodedPersons = 2000;  // Pairing them takes cubic time at worst.

// When one person was there, by the lab's account or by the study's.
struct PersonAccount {
  std::string name;
  std::map<Coded, Spans> time;
  int number = 0;
  bool named = false, companion = false;

  const Spans& when(Coded coded) const {
    static const Spans never;
    return time.contains(coded) ? time.at(coded) : never;
  }

  void keep_within(const Spans& scored) {
    for (auto& [coded, spans] : time) spans = intersection(covered(spans), scored);
  }
};

struct ScoredStudy {
  explicit ScoredStudy(const Study& study) : analyses(study.analyses()), time(study, analyses) {
    const std::vector<Person> persons = study.linking().persons;
    const PersonLabels labels = labels_of(persons);
    for (const Person& person : persons) {
      accounts[person.number] = {
          .name = labels.at(person.number), .number = person.number, .named = !person.name.empty()};
      if (!person.name.empty()) names.insert(name_key(labels.at(person.number)));
    }
    for (int recording = 0; const auto& tiers : tiers_of(analyses, persons, from_stored(study.settings()).encounters)) {
      for (const Tier& tier : tiers) add(tier, recording);
      ++recording;
    }
  }

  void add(const Tier& tier, int recording) {
    PersonAccount& account = accounts[tier.person];
    account.companion = tier.kind == Kind::companion;
    Spans spans;
    for (const FrameRange run : tier.runs) {
      for (int frame = run.begin; frame < run.end; ++frame) extend(spans, time.of(recording, frame));
    }
    extend(account.time[tier.coded], spans);
    if (tier.coded == Coded::face_in_view) extend(account.time[Coded::in_view], spans);
  }

  std::vector<Analysis> analyses;
  StudyTime time;
  std::map<int, PersonAccount> accounts;
  std::set<std::string> names;  // Their keys.
};

double likeness_in_time(const PersonAccount& truth, const PersonAccount& found) {
  double sum = 0;
  for (const auto& [coded, spans] : truth.time) sum += agreement_of(spans, found.when(coded), 0).f().value_or(0);
  return sum;
}

// By name, and the rest one to one for the best agreement.
std::vector<Pairing> pair_persons(std::span<const PersonAccount> truths, std::span<const PersonAccount> found) {
  constexpr double kByName = 1e6, kTieBreak = 1e-6;
  std::vector<std::string> keys;
  for (const PersonAccount& person : found) keys.push_back(name_key(person.name));
  ScoreMatrix scores(truths.size(), found.size());
  for (int row = 0; row < truths.size(); ++row) {
    const std::string key = name_key(truths[row].name);
    if (key.empty()) continue;  // It stands for anyone, and so for no person of ours.
    for (int column = 0; column < found.size(); ++column) {
      double& score = scores(row, column) = likeness_in_time(truths[row], found[column]);
      // A lab's "person 3" need not be ours.
      if (key == keys[column]) score += found[column].named ? kByName : score * kTieBreak;
    }
  }
  return assign(scores);
}

CodedAgreement agreement_on(Coded coded, std::span<const PersonAccount> truths, std::span<const PersonAccount> found,
                            std::span<const Pairing> pairs, std::int64_t scored, bool count_passers_by) {
  CodedAgreement agreement;
  Spans any_true, any_found;
  const auto add = [&](const PersonAccount* truth, const PersonAccount* ours) {
    const Spans never, &true_time = truth ? truth->when(coded) : never, &found_time = ours ? ours->when(coded) : never;
    extend(any_true, true_time);
    extend(any_found, found_time);
    if ((truth && truth->name.empty()) || (!truth && found_time.empty())) return;
    PersonAgreement& row =
        agreement.people.emplace_back(PersonAgreement{.time = agreement_of(true_time, found_time, scored)});
    if (truth) row.coded_as = truth->name;
    if (!ours) return;
    row.person = ours->number;
    row.label = ours->name;
    row.paired_by_name = truth && ours->named && name_key(truth->name) == name_key(ours->name);
  };
  for (int row = 0; row < truths.size(); ++row) {
    const auto pair = std::ranges::find(pairs, row, &Pairing::row);
    add(&truths[row], pair == pairs.end() ? nullptr : &found[pair->column]);
  }
  for (int column = 0; column < found.size(); ++column) {
    const bool counts = found[column].companion || count_passers_by;
    if (counts && std::ranges::count(pairs, column, &Pairing::column) == 0) add(nullptr, &found[column]);
  }
  agreement.anyone = agreement_of(covered(any_true), covered(any_found), scored);
  if (truths.size() == 1 && truths.front().name.empty()) agreement.people.clear();  // The lab tells nobody apart.
  return agreement;
}

std::vector<PersonAccount> lab_accounts(const IntervalPersons& persons, const PlacedIntervals& placed) {
  std::map<std::string, PersonAccount> by_key;
  for (const auto& [interval, coded, name] : persons.persons) {
    extend(by_key.try_emplace(name_key(name), name).first->second.time[coded], placed.spans.at(interval));
  }
  std::vector<PersonAccount> accounts;
  accounts.reserve(by_key.size());
  for (auto& [key, account] : by_key) accounts.push_back(std::move(account));
  return accounts;
}

IntervalScores score_intervals(const ScoredStudy& study, const std::filesystem::path& truth,
                               const IntervalOptions& options, std::vector<std::string>& all_notices) {
  const IntervalFile file = read_intervals(truth);
  const auto limit = [&](std::size_t count, const char* what) {
    if (count <= kMostCodedPersons) return;
    throw Error(std::format("{}: has over the limit of {} {}. Split it.", truth.string(), kMostCodedPersons, what));
  };
  limit(file.tiers.size() / kAllCoded.size(), "persons' tiers");
  IntervalPersons persons = persons_in(file, study.names, options);
  const PlacedIntervals placed = place_intervals(file, truth, study.time, options.on_clock);

  Spans looked_at;
  for (const Interval* interval : persons.looked_at) extend(looked_at, placed.spans.at(interval));
  const Spans scored = persons.looked_at.empty() ? placed.recorded : intersection(placed.recorded, covered(looked_at));
  std::vector<PersonAccount> truths = lab_accounts(persons, placed), found;
  limit(truths.size(), "persons");
  for (PersonAccount& account : truths) account.keep_within(scored);
  for (auto [number, account] : study.accounts) {
    account.keep_within(scored);
    if (account.named || !account.when(Coded::encounter).empty()) found.push_back(std::move(account));
  }
  const std::vector<Pairing> pairs = pair_persons(truths, found);

  IntervalScores scores{truth.stem()};
  for (const CodedPerson& person : persons.persons) scores.by_coded[person.coded];
  if (scores.by_coded.empty()) scores.by_coded[options.coded];
  for (auto& [coded, agreement] : scores.by_coded) {
    agreement = agreement_on(coded, truths, found, pairs, length(scored), options.passers_by);
  }

  const auto is_outside = [&](const auto& entry) { return intersection(entry.second, placed.recorded).empty(); };
  if (const int outside = std::ranges::count_if(placed.spans, is_outside)) {
    persons.notices.push_back(std::format("left out {} with no footage.", counted(outside, "interval")));
  }
  if (!options.on_clock && !file.intervals.empty() && file.intervals.front().read_as(TimeReading::elapsed) &&
      file.intervals.front().read_as(TimeReading::time_of_day)) {
    persons.notices.emplace_back(placed.reading == TimeReading::elapsed
                                     ? "took its times as elapsed ones. If they are not, give --times clock."
                                     : "took its times as the clock's. If they are not, give --times elapsed.");
  }
  for (const std::string& notice : persons.notices)
    all_notices.push_back(std::format("{}: {}", truth.string(), notice));
  return scores;
}

}  // namespace

TimeAgreement CodedAgreement::summed() const {
  TimeAgreement sum;
  for (const PersonAgreement& person : people) sum += person.time;
  return sum;
}

std::optional<double> CodedAgreement::mean_absolute_error_s() const {
  double sum_s = 0;
  int count = 0;
  for (const PersonAgreement& person : people) {
    if (!person.coded_as) continue;
    sum_s += std::abs(person.time.found_s - person.time.true_s);
    ++count;
  }
  return count > 0 ? std::optional(sum_s / count) : std::nullopt;
}

bool are_intervals(std::span<const std::filesystem::path> truths) {
  const auto count = std::ranges::count_if(truths, is_interval_file);
  if (count == 0 || count == truths.size()) return count > 0;
  throw UsageError("--truth: some are intervals, and some boxes or events. Score the two kinds in two runs.");
}

IntervalEvaluation evaluate_intervals(std::span<const std::filesystem::path> studies,
                                      std::span<const std::filesystem::path> truths, const IntervalOptions& options,
                                      const Progress& progress) {
  check_results_for_truths(studies.size(), truths.size());
  IntervalEvaluation evaluation;
  std::optional<ScoredStudy> study;
  for (std::size_t index = 0; index < truths.size(); ++index) {
    progress("Scoring", index, truths.size());
    if (index < studies.size()) study.emplace(Study::open_to_read(studies[index]));
    evaluation.sequences.push_back(score_intervals(*study, truths[index], options, evaluation.notices));
    for (const auto& [coded, agreement] : evaluation.sequences.back().by_coded) {
      CodedAgreement& all = evaluation.all.by_coded[coded];
      all.people.insert(all.people.end(), agreement.people.begin(), agreement.people.end());
      all.anyone += agreement.anyone;
    }
  }
  return evaluation;
}

}  // namespace egotrack
