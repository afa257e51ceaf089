#include <algorithm>
#include <format>
#include <map>
#include <memory>

#include "camera_options.h"
#include "command.h"
#include "egotrack/jobs/failures.h"
#include "egotrack/jobs/scan.h"
#include "egotrack/media/written_time.h"
#include "egotrack/output/wording.h"
#include "failed_files.h"

namespace egotrack::cli {
namespace {

using Json = nlohmann::ordered_json;

struct RoleWords {
  const char* name;
  const char* kind;  // After a count.
};

RoleWords words_of(Role role) {
  static const std::map<Role, RoleWords> words{
      {Role::photo, {"photo", ""}},
      {Role::video, {"video", ""}},
      {Role::thumbnail, {"thumbnail", "thumbnails"}},
      {Role::proxy, {"proxy", "small copies of videos"}},
      {Role::moving_photo, {"moving-photo", "videos that belong to a photo"}},
      {Role::eye_video, {"eye-video", "videos of the wearer's eyes"}},
      {Role::log, {"log", "the camera's logs and sensors"}},
      {Role::unread, {"unread", "raw files and other pictures that cannot be decoded"}},
      {Role::hidden, {"hidden", "hidden or a system's own"}},
      {Role::other, {"other", "neither photos nor videos, or raw files beside their photos"}}};
  return words.at(role);
}

// ISO 8601, as far as it is known. Empty for a time that counts only from the first frame.
std::string iso_time(const Recording& recording, double time_s, std::optional<double> utc_offset_s, char between) {
  if (!recording.has_clock()) return "";
  std::string text = time_of_day(time_s, Precision::millisecond);
  if (text.ends_with(".000")) text.resize(text.size() - 4);
  return (recording.dated ? iso_date(time_s) + between : "") + text + (utc_offset_s ? offset_text(*utc_offset_s) : "");
}

std::map<TimeSource, int> time_sources_of(const Recording& recording) {
  std::map<TimeSource, int> counts;
  for (const Frame& frame : recording.frames) ++counts[frame.time_source];
  return counts;
}

int turned_frames(const Recording& recording) {
  return recording.frames.size() - std::ranges::count(recording.frames, 0, &Frame::turn);
}

std::string zone_words(const FoundFootage& found) {
  const Recording& recording = found.footage.recording;
  if (!recording.utc_offset_s) return recording.dated ? "on the camera's clock" : "on the camera's clock, with no date";
  const std::string whence = !recording.given.zone.empty() ? "given"
                             : found.assumed_zone.empty()  ? "stated by the files"
                                                           : "assumed: " + found.assumed_zone;
  return std::format("UTC{} ({})", offset_text(*recording.utc_offset_s), whence);
}

std::string clock_line(const FoundFootage& found) {
  const Recording& recording = found.footage.recording;
  const double start_s = recording.frames.front().time_s, end_s = recording.frames.back().time_s;
  if (!recording.timed() && recording.medium != Medium::photos) return "It cannot be read.";
  if (!recording.timed()) return "No times: in the order of their names. Durations need --interval.";
  if (!recording.has_clock())
    return std::format("{} from the first frame, at an unknown time", spoken_duration(end_s - start_s));
  return std::format("{} to {}, {}", iso_time(recording, start_s, {}, ' '), iso_time(recording, end_s, {}, ' '),
                     zone_words(found));
}

std::string recording_text(const FoundFootage& found) {
  const Recording& recording = found.footage.recording;
  const bool photos = recording.medium == Medium::photos;
  std::string text =
      std::format("{}: {}", recording.name, counted(recording.frames.size(), photos ? "photo" : "frame"));
  if (!photos) text += std::format(" of {}", name_of(recording.medium));
  if (!recording.camera.empty()) text += ", " + recording.camera;
  if (recording.truncated) text += ", breaks off";
  if (const int turned = turned_frames(recording); turned > 0) text += ", " + counted(turned, "turned", "turned");
  text += std::format("\n  {}\n  {}\n", (photos ? recording.folder : found.footage.source).string(), clock_line(found));
  if (!recording.has_clock()) return text;

  std::string sources = found.time_origin;
  for (const auto& [source, count] : photos ? time_sources_of(recording) : std::map<TimeSource, int>{})
    sources += std::format("{}{} ({})", sources.empty() ? "" : ", ", name_of(source), counted(count, "photo"));
  const Seconds interval_s = recording.medium == Medium::video ? Seconds() : Timeline(recording).usual_interval_s();
  return text + std::format("  Timed by {}{}\n", sources,
                            interval_s ? "; usually " + spoken_duration(interval_s) + " apart" : "");
}

std::string file_text(const ScannedFile& file, const Intake& intake) {
  if (!file.copy_of.empty()) return std::format("skipped, copy of {}  {}\n", file.copy_of.string(), file.path.string());
  if (file.recording < 0) return std::format("skipped, {}  {}\n", words_of(file.role).name, file.path.string());
  const Recording& recording = intake.recordings[file.recording].footage.recording;
  const ScannedTime time = file.time.value_or(ScannedTime{});
  const std::string when = iso_time(recording, time.time_s, time.utc_offset_s, ' ');
  const PictureShape& shape = file.shape;
  return std::format("{}  {}  {} #{}  {}{}{}  {}\n", when.empty() ? "no time" : when,
                     time.origin.empty() ? name_of(time.source) : time.origin, recording.name, file.frames.begin + 1,
                     shape.width > 0 ? std::format("{}x{}", shape.width, shape.height) : "damaged",
                     shape.mirrored ? " mirrored" : "", shape.turn ? std::format(" turned {}", shape.turn) : "",
                     file.path.string());
}

std::string scan_text(const ScanSummary& summary) {
  std::string text;
  for (const ScannedFile& file : summary.files) text += file_text(file, summary.intake);
  if (!text.empty()) text += '\n';
  for (const FoundFootage& found : summary.intake.recordings) text += recording_text(found);
  for (const auto& [role, count, example] : summary.skipped) {
    text += std::format("Skipped {}: {}{} {}\n", counted(count, "file"), words_of(role).kind,
                        count > 1 ? ", such as" : ",", example.string());
  }
  for (const auto& [file, cause] : summary.failed) text += std::format("Could not read {}: {}\n", file, cause);
  for (const std::string& notice : summary.intake.notices) text += notice + '\n';
  return text;
}

template <typename Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json recording_json(const FoundFootage& found) {
  const Recording& recording = found.footage.recording;
  const auto time = [&](const Frame& frame) {
    return text_or_null(iso_time(recording, frame.time_s, recording.utc_offset_s, 'T'));
  };
  Json sources = Json::object();
  for (const auto& [source, count] : time_sources_of(recording)) sources[std::string(name_of(source))] = count;
  return {{"name", recording.name},
          {"folder", recording.folder.string()},
          {"medium", name_of(recording.medium)},
          {"camera", text_or_null(recording.camera)},
          {"photos", recording.frames.size()},
          {"truncated", recording.truncated},
          {"start", time(recording.frames.front())},
          {"end", time(recording.frames.back())},
          {"utc_offset_s", value_or_null(recording.utc_offset_s)},
          {"zone_assumed", !found.assumed_zone.empty()},
          {"time_sources", sources},
          {"interval_s", value_or_null(Timeline(recording).usual_interval_s())},
          {"turned", turned_frames(recording)}};
}

// What a file has not is left out, as there may be 100,000.
Json file_json(const ScannedFile& file, const Intake& intake) {
  Json json{{"file", file.path.string()}, {"role", words_of(file.role).name}};
  if (file.shape.width > 0) {
    json["width"] = file.shape.width;
    json["height"] = file.shape.height;
    json["turn"] = file.shape.turn;
    json["mirrored"] = file.shape.mirrored;
  }
  if (file.length_s) json["length_s"] = *file.length_s;
  if (!file.copy_of.empty()) json["copy_of"] = file.copy_of.string();
  if (file.recording < 0) return json;
  const Recording& recording = intake.recordings[file.recording].footage.recording;
  const ScannedTime time = file.time.value_or(ScannedTime{});
  json["recording"] = recording.name;
  json["frame"] = file.frames.begin + 1;
  json["frames"] = file.frames.size();
  json["time"] = text_or_null(iso_time(recording, time.time_s, time.utc_offset_s, 'T'));
  json["time_source"] = name_of(time.source);
  json["time_origin"] = text_or_null(time.origin);
  return json;
}

Json scan_json(const ScanSummary& summary) {
  Json json{{"recordings", Json::array()},
            {"skipped", Json::object()},
            {"failed", json_of(summary.failed)},
            {"notices", summary.intake.notices},
            {"files", Json::array()}};
  for (const FoundFootage& found : summary.intake.recordings) json["recordings"].push_back(recording_json(found));
  for (const SkippedFiles& files : summary.skipped) json["skipped"][words_of(files.role).name] = files.count;
  if (!summary.intake.copies.empty()) json["skipped"]["copy"] = summary.intake.copies.size();
  for (const ScannedFile& file : summary.files) json["files"].push_back(file_json(file, summary.intake));
  return json;
}

}  // namespace

void add_scan(CLI::App& app) {
  const auto request = std::make_shared<ScanRequest>();
  const auto run = [request, &app](const Progress&) {
    const bool as_json = app.get_subcommand("scan")->count("--json") > 0;
    request->lists_files |= as_json;
    const ScanSummary summary = scan(*request);
    return Summary{as_json ? "" : scan_text(summary), as_json ? scan_json(summary) : Json(),
                   Failures{summary.failed}.line()};
  };
  CLI::App& command = add_command(app, "scan", "Show what track would read, in what order and with which clock", run);
  command.add_option("inputs", request->inputs, "Cards, folders and videos")->required()->type_name("PATH");
  command.add_flag("--files", request->lists_files, "List every file, as --json does");
  add_camera_options(command, request->camera);
  command.footer(
      "It writes nothing, and needs no models.\n\nExamples:\negotrack scan /media/card\n"
      "egotrack scan monday walk.mp4 --zone Europe/Madrid --files");
}

}  // namespace egotrack::cli
