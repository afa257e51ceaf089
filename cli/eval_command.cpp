#include <format>
#include <map>
#include <memory>
#include <vector>

#include "command.h"
#include "egotrack/core/errors.h"
#include "egotrack/jobs/eval.h"
#include "eval_intervals_summary.h"
#include "eval_table.h"

namespace egotrack::cli {
namespace {

using Json = nlohmann::ordered_json;

Json standard_measures(const TrackScores& scores) {
  const ClearMot& clear = scores.clear;
  const Hota& hota = scores.hota;
  return {{"mota", clear.mota()},
          {"moda", clear.moda()},
          {"motp", clear.motp()},
          {"recall", clear.recall()},
          {"precision", clear.precision()},
          {"tp", clear.hits},
          {"fp", clear.false_positives},
          {"fn", clear.misses},
          {"switches", clear.switches},
          {"fragmentations", clear.fragmentations},
          {"mostly_tracked", clear.mostly_tracked},
          {"partly_tracked", clear.partly_tracked},
          {"mostly_lost", clear.mostly_lost},
          {"idf1", scores.identity.f()},
          {"idr", scores.identity.recall()},
          {"idp", scores.identity.precision()},
          {"idtp", scores.identity.hits},
          {"idfp", scores.identity.false_positives},
          {"idfn", scores.identity.misses},
          {"hota", hota.hota()},
          {"deta", hota.detection_accuracy()},
          {"detre", hota.detection_recall()},
          {"detpr", hota.detection_precision()},
          {"assa", hota.association_accuracy()},
          {"assre", hota.association_recall()},
          {"asspr", hota.association_precision()},
          {"loca", hota.localisation_accuracy()},
          {"ids", scores.found_ids},
          {"true_ids", scores.true_ids}};
}

Json paper_measures(const PaperScores& paper) {
  return {{"mota", paper.mota()},
          {"motp", paper.motp()},
          {"fp_rate", share(paper.false_positives, paper.true_count())},
          {"fn_rate", share(paper.misses, paper.true_count())},
          {"ids_rate", share(paper.switches, paper.true_count())}};
}

Json boundary_measures(const Matches& matches) {
  return {{"f", matches.f()},   {"recall", matches.recall()},    {"precision", matches.precision()},
          {"tp", matches.hits}, {"fp", matches.false_positives}, {"fn", matches.misses}};
}

Json target_measures(const TargetScores& scores) {
  return {{"auc", scores.auc()},
          {"precision_20px", scores.precision()},
          {"f", scores.f()},
          {"returns_found", share(scores.found_returns, scores.returns)},
          {"found", scores.found_returns},
          {"returns", scores.returns},
          {"ghosts", share(scores.ghost_frames, scores.absent_frames)},
          {"ghost_frames", scores.ghost_frames},
          {"absent_frames", scores.absent_frames},
          {"success_plot", scores.success_plot()},
          {"precision_plot", scores.precision_plot()}};
}

Json as_json(const SequenceScores& scores) {
  Json json{{"name", scores.name}};
  if (scores.tracks) {
    json["tracks"] = standard_measures(*scores.tracks);
    json["paper"] = paper_measures(scores.tracks->paper);
  }
  if (scores.target) json["target"] = target_measures(*scores.target);
  if (scores.events) {
    json["events"] = boundary_measures(scores.events->paired);
    json["events"]["authors_f"] = scores.events->authors.f();
  }
  return json;
}

// A table of the text summary. Its headings are keys of one group in the JSON.
struct Table {
  const char* group;
  const char* title;
  std::vector<std::string> keys;
};

const std::vector<Table> tables{
    {"target",
     "One target (returns_found: within a second; ghosts: boxes where it is absent)",
     {"auc", "precision_20px", "f", "returns_found", "found", "returns", "ghosts", "absent_frames"}},
    {"tracks",
     "Tracks, by the standard measures (MOT17's rules)",
     {"mota", "idf1", "hota", "motp", "recall", "precision", "fp", "fn", "switches", "ids", "true_ids"}},
    {"paper",
     "Tracks, by the eBoT paper's measures (any overlap matches, so not comparable with those above)",
     {"mota", "motp", "fp_rate", "fn_rate", "ids_rate"}},
    {"events",
     "Event boundaries, paired one to one within 5 photos (authors_f: by R-clustering's own rule)",
     {"f", "recall", "precision", "tp", "fp", "fn", "authors_f"}},
};

std::string cell(const Json& measures, const std::string& key) {
  const Json& value = measures[key];
  if (!value.is_number_float()) return value.dump();
  // Finding nothing where there is nothing is no failure, though the measures give it 0.
  const bool nothing_to_score =
      (measures.contains("tp") && measures["tp"] == 0 && measures["fp"] == 0 && measures["fn"] == 0) ||
      (key == "returns_found" && measures["returns"] == 0) || (key == "ghosts" && measures["absent_frames"] == 0);
  return nothing_to_score ? "-" : std::format("{:.3f}", value.get<double>());
}

std::string as_text(const Table& table, const Json& sequences) {
  std::vector<std::vector<std::string>> rows{{""}};
  rows[0].insert(rows[0].end(), table.keys.begin(), table.keys.end());
  for (const Json& sequence : sequences) {
    if (!sequence.contains(table.group)) continue;
    auto& row = rows.emplace_back(1, sequence["name"].get<std::string>());
    for (const std::string& key : table.keys) row.push_back(cell(sequence[table.group], key));
  }
  if (rows.size() == 1) return "";
  return aligned_table(table.title, rows);
}

Summary summary_of(const Evaluation& evaluation) {
  Json sequences = Json::array();
  for (const SequenceScores& scores : evaluation.sequences) sequences.push_back(as_json(scores));
  Summary summary{.json = {{"sequences", sequences}, {"all", as_json(evaluation.all)}}};

  if (sequences.size() > 1) sequences.push_back(summary.json["all"]);
  for (const Table& table : tables) {
    const std::string text = as_text(table, sequences);
    summary.text += (summary.text.empty() || text.empty() ? "" : "\n") + text;
  }
  if (!evaluation.notices.empty()) summary.json["notices"] = evaluation.notices;
  for (const std::string& notice : evaluation.notices) summary.text += notice + '\n';
  if (!evaluation.plots.empty()) summary.json["plots"] = evaluation.plots;
  for (const auto& plot : evaluation.plots) summary.text += std::format("Wrote {}\n", plot.string());
  return summary;
}

}  // namespace

void add_eval(CLI::App& app) {
  const auto request = std::make_shared<EvalRequest>();
  const auto options = std::make_shared<IntervalOptions>();
  const auto run = [request, options](const Progress& progress) {
    if (!are_intervals(request->truths)) {
      if (*options != IntervalOptions{})
        throw UsageError("The truth has no intervals. Leave out the options for them.");
      return summary_of(evaluate(*request, progress));
    }
    if (request->concatenate || !request->plots.empty()) {
      throw UsageError("--concatenate and --plots are for boxes, and the truth has intervals. Leave them out.");
    }
    return intervals_summary(evaluate_intervals(request->results, request->truths, *options, progress));
  };
  CLI::App& command =
      add_command(app, "eval", "Score tracks, a single target, events or time with people against labels", run);
  command.add_option("result", request->results, "A study, a MOT file, a folder of them or an events.csv")
      ->required()
      ->type_name("RESULT");
  command
      .add_option("--truth", request->truths,
                  "For each sequence: its gt.txt, events.csv or their folder, or intervals in an .eaf file or a table")
      ->required()
      ->type_name("TRUTH");
  command.add_flag("--concatenate", request->concatenate, "Score the sequences as one, so that ids count across them");
  command.add_option("--plots", request->plots, "The folder that gets a single target's success and precision plots")
      ->type_name("FOLDER");
  command
      .add_option("--tier", options->tiers, "Intervals: a tier to read (default: those that seem to be about persons)")
      ->type_name("NAME");
  add_choice(command, "--persons",
             std::map<std::string, PersonsIn>{{"tiers", PersonsIn::tiers}, {"values", PersonsIn::values}},
             options->persons, "Intervals: whether persons are tiers or values (default: as the file suggests)");
  add_choice(command, "--coded",
             std::map<std::string, Coded>{
                 {"encounter", Coded::encounter}, {"face", Coded::face_in_view}, {"view", Coded::in_view}},
             options->coded,
             "Intervals: what they mark: encounter (default), face (in view) or view (of face or body)");
  add_choice(command, "--times", std::map<std::string, bool>{{"clock", true}, {"elapsed", false}}, options->on_clock,
             "Intervals: clock or elapsed (default: whichever fits the footage)");
  command.add_flag("--passers-by", options->passers_by,
                   "Intervals: count passers-by who are not in the truth as errors");
  command.footer("Example: egotrack eval study --truth monday/ tuesday/");
}

}  // namespace egotrack::cli
