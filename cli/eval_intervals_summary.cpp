#include "eval_intervals_summary.h"

#include <algorithm>
#include <format>

#include "eval_table.h"

namespace egotrack::cli {
namespace {

using nlohmann::ordered_json;

template <class Value>
ordered_json or_null(const std::optional<Value>& value) {
  return value ? ordered_json(*value) : ordered_json();
}

ordered_json time_measures(const TimeAgreement& time) {
  return {{"true_minutes", time.true_s / 60},
          {"found_minutes", time.found_s / 60},
          {"error_minutes", (time.found_s - time.true_s) / 60},
          {"precision", or_null(time.precision())},
          {"recall", or_null(time.recall())},
          {"f", or_null(time.f())},
          {"kappa", or_null(time.kappa())}};
}

// Summed over persons, kappa would rise with each one who is seldom there.
ordered_json summed_measures(const CodedAgreement& agreement) {
  ordered_json measures = time_measures(agreement.summed());
  measures["kappa"] = nullptr;
  return measures;
}

std::optional<std::string> how_paired(const PersonAgreement& person) {
  if (!person.coded_as || !person.person) return {};
  return person.paired_by_name ? "name" : "overlap";
}

ordered_json intervals_json(const IntervalScores& scores) {
  ordered_json json{{"name", scores.name}};
  for (const auto& [coded, agreement] : scores.by_coded) {
    std::string key(name_of(coded));
    std::ranges::replace(key, ' ', '_');
    const auto error_s = agreement.mean_absolute_error_s();
    json[key] = {{"scored_minutes", agreement.anyone.scored_s / 60},
                 {"mean_absolute_error_minutes", error_s ? ordered_json(*error_s / 60) : ordered_json()},
                 {"summed", summed_measures(agreement)},
                 {"anyone", time_measures(agreement.anyone)},
                 {"people", ordered_json::array()}};
    for (const PersonAgreement& person : agreement.people) {
      ordered_json entry{{"coded_as", or_null(person.coded_as)},
                         {"person", or_null(person.person)},
                         {"paired_by", or_null(how_paired(person))}};
      entry.update(time_measures(person.time));
      json[key]["people"].push_back(std::move(entry));
    }
  }
  return json;
}

std::string intervals_text(const IntervalScores& scores, bool with_people) {
  std::string text;
  for (const auto& [coded, agreement] : scores.by_coded) {
    std::vector<std::vector<std::string>> rows{{"coded as", "found as", "paired by"}};
    const auto add = [&](std::vector<std::string> row, const ordered_json& measures) {
      for (const auto& [key, value] : measures.items()) {
        if (rows.size() == 1) rows.front().push_back(key);
        row.push_back(value.is_null() ? "-" : std::format("{:.3f}", value.get<double>()));
      }
      rows.push_back(std::move(row));
    };
    for (const PersonAgreement& person : with_people ? agreement.people : std::vector<PersonAgreement>()) {
      add({person.coded_as.value_or("-"), person.person ? person.label : "-", how_paired(person).value_or("-")},
          time_measures(person.time));
    }
    if (!agreement.people.empty()) add({"summed", "", ""}, summed_measures(agreement));
    add({"anyone", "", ""}, time_measures(agreement.anyone));
    const double minutes = agreement.anyone.scored_s / 60;
    text += aligned_table(std::format("{}: {}, over {:.1f} minutes of footage", scores.name, name_of(coded), minutes),
                          rows) +
            '\n';
  }
  return text;
}

}  // namespace

Summary intervals_summary(const IntervalEvaluation& evaluation) {
  Summary summary{.json = {{"sequences", ordered_json::array()}, {"all", intervals_json(evaluation.all)}}};
  for (const IntervalScores& scores : evaluation.sequences) {
    summary.json["sequences"].push_back(intervals_json(scores));
    summary.text += intervals_text(scores, true);
  }
  if (evaluation.sequences.size() > 1) summary.text += intervals_text(evaluation.all, false);
  summary.text.pop_back();
  if (!evaluation.notices.empty()) summary.json["notices"] = evaluation.notices;
  for (const std::string& notice : evaluation.notices) summary.text += notice + '\n';
  return summary;
}

}  // namespace egotrack::cli
