#include "egotrack/jobs/track.h"

#include <format>
#include <memory>
#include <ranges>

#include "camera_options.h"
#include "command.h"
#include "egotrack/output/wording.h"
#include "failed_files.h"
#include "track_summary.h"

namespace egotrack::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string describe(const RecordingSummary& recording) {
  const char* unit = recording.medium == Medium::photos ? "photo" : "frame";
  std::string work;
  if (!recording.tracked) {
    work = " (already done)";
  } else if (recording.photos_observed == 0) {
    work = " (tracked again)";
  } else if (recording.photos_observed < recording.photos) {
    work = std::format(" ({} read in this run)", counted(recording.photos_observed, unit));
  }
  return std::format("{}: {}, {}, {}{}\n", recording.name, counted(recording.photos, unit),
                     counted(recording.events, "event"), counted(recording.tracks, "track"), work);
}

std::string as_text(const TrackSummary& summary) {
  std::string text;
  const bool lists_all = summary.recordings.size() <= kListedLines;
  for (const RecordingSummary& recording : summary.recordings) {
    if (recording.photos > 0 && (lists_all || recording.tracked)) text += describe(recording);
  }
  if (!summary.damaged.empty())
    text += std::format("Could not read {} in full:\n", counted(summary.damaged.size(), "file"));
  for (const auto& [file, cause] : summary.damaged | std::views::take(kListedLines)) {
    text += std::format("  {}: {}\n", file, cause);
  }
  if (summary.damaged.size() > kListedLines) text += "  and more, which --json lists\n";
  for (const std::string& notice : summary.notices) text += notice + '\n';

  const OutputSummary& outputs = summary.outputs;
  if (outputs.things > 0) {
    text +=
        std::format("Set apart, and shown in the report: {}.\n",
                    counted(outputs.things, "thing that only looks like a face", "things that only look like faces"));
  }
  text += std::format("{} and {}, in {}. ", counted(outputs.companions, "companion"),
                      counted(outputs.passers_by, "passer-by", "passers-by"), counted(outputs.encounters, "encounter"));
  text += outputs.recorded_s && outputs.usable_s
              ? std::format("Recorded {}, of which {} is usable.\n", spoken_duration(outputs.recorded_s),
                            spoken_duration(outputs.usable_s))
              : "The recorded time is unknown.\n";
  return text + std::format("Report: {}\n", outputs.report.string());
}

Json as_json(const TrackSummary& summary) {
  const auto seconds = [](Seconds time) { return time ? Json(*time) : Json(); };
  const OutputSummary& outputs = summary.outputs;
  Json json{{"report", outputs.report.string()},
            {"companions", outputs.companions},
            {"passers_by", outputs.passers_by},
            {"things", outputs.things},
            {"encounters", outputs.encounters},
            {"recorded_s", seconds(outputs.recorded_s)},
            {"usable_s", seconds(outputs.usable_s)},
            {"recordings", Json::array()},
            {"damaged", json_of(summary.damaged)},
            {"failed", json_of(summary.failures.failed)},
            {"partial", json_of(summary.failures.partial)},
            {"notices", summary.notices},
            {"models", summary.models},
            {"settings", json_of(summary.settings)}};
  for (const RecordingSummary& recording : summary.recordings) {
    json["recordings"].push_back({{"name", recording.name},
                                  {"folder", recording.folder.string()},
                                  {"medium", name_of(recording.medium)},
                                  {"truncated", recording.truncated},
                                  {"photos", recording.photos},
                                  {"events", recording.events},
                                  {"tracks", recording.tracks},
                                  {"photos_observed", recording.photos_observed},
                                  {"tracked", recording.tracked}});
  }
  return json;
}

std::string describe_default(const NumberSetting& setting) {
  const double usual = setting.get({}), with_ebot = setting.get({.method = Method::ebot});
  return usual == with_ebot ? std::format(" [{}]", usual) : std::format(" [{}; with ebot {}]", usual, with_ebot);
}

void add_settings(CLI::App& command, SettingChanges& changes) {
  const std::map<SettingGroup, std::string> headings = {
      {SettingGroup::encounters, "ENCOUNTERS (these change without tracking again)"},
      {SettingGroup::events, "EVENTS (R-clustering)"},
      {SettingGroup::ebot, "EBOT'S CONSTANTS"}};
  for (const NumberSetting& setting : number_settings()) {
    // As text, because CLI11 reads "1,5" as 15 and "" as 0.
    const auto set = [&changes, name = setting.name](const std::string& text) { changes.set(name, text); };
    command.add_option_function<std::string>("--" + setting.name, set, setting.help + describe_default(setting))
        ->option_text("X")
        ->group(headings.at(setting.group));
  }
}

}  // namespace

Json json_of(const TrackSettings& settings) {
  Json json{{"method", name_of(settings.method)}, {"link", name_of(settings.link)}};
  for (const NumberSetting& setting : number_settings()) json[setting.name] = setting.get(settings);
  return json;
}

Summary summary_of(const TrackSummary& summary) {
  return {as_text(summary), as_json(summary), summary.failures.line()};
}

void add_track(CLI::App& app) {
  const auto options = std::make_shared<TrackOptions>();
  const auto parts = std::make_shared<std::optional<std::string>>();
  CLI::App& command =
      add_command(app, "track", "Find everyone in videos and folders of photos, and add them to a study",
                  [options, parts](const Progress& progress) {
                    if (*parts) return summary_of(hand_out_parts(*options, **parts, progress));
                    return summary_of(track(*options, progress));
                  });
  command
      .add_option("inputs", options->inputs,
                  "Videos and folders. A video is one recording, and so are the photos of a folder and its sub-folders")
      ->type_name("PATH");
  command.add_option("-o,--output", options->study, "The study's folder: new, empty or a study to add to")
      ->required()
      ->type_name("STUDY");
  add_choice(command, "--method", methods_by_name(), options->settings.method,
             "faces (default) recognises people across days; ebot is the paper's deep matching alone");
  add_choice(command, "--link", link_scopes_by_name(), options->settings.link,
             "study (default), or event: recognise nobody across events, and store no vectors");
  command
      .add_option("--models", options->models,
                  "standard, bundled or a folder (default: the study's set, else EGOTRACK_MODELS, else standard)")
      ->type_name("SET");
  add_choice(command, "--device", std::map<std::string, Device>{{"cpu", Device::cpu}, {"cuda", Device::cuda}},
             options->device, "cpu (default) or cuda: where deep matching and the networks run");
  command.add_option("--detections", options->detections, "Take the faces from this MOT file, not from the detector")
      ->type_name("FILE");
  command
      .add_option("--trace", options->trace,
                  "Write tracklets, bags and confidences to a folder, or those of one recording to a .json file")
      ->type_name("PATH");
  add_camera_options(command, options->camera);
  command.add_option("--parts", *parts, "Track nothing, but write a study here for each recording. See egotrack merge")
      ->type_name("FOLDER");
  add_settings(command, options->settings);
  command.footer(
      "A study keeps its method, models and settings. Run the command again to resume, to add folders or new photos, "
      "or to change a setting.\n\nExamples:\negotrack track monday tuesday walk.mp4 -o study\n"
      "egotrack track -o study --max-gap 300");
}

}  // namespace egotrack::cli
