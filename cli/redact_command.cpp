#include <format>
#include <map>
#include <memory>
#include <ranges>

#include "command.h"
#include "egotrack/jobs/redact.h"
#include "egotrack/output/wording.h"
#include "failed_files.h"
#include "terminal_progress.h"

namespace egotrack::cli {
namespace {

using redaction::MaskStyle;
using Json = nlohmann::ordered_json;

std::string listed(std::string_view heading, const std::vector<FailedFile>& files) {
  if (files.empty()) return "";
  std::string text = std::format("{} {}:\n", heading, counted(files.size(), "file"));
  for (const auto& [file, cause] : files | std::views::take(kListedLines))
    text += std::format("  {}: {}\n", file, cause);
  return text + (files.size() > kListedLines ? "  and more, which --json lists\n" : "");
}

std::string as_text(const RedactSummary& summary) {
  std::string text = listed("Could not process, and left out,", summary.failed) + listed("Partial:", summary.partial);
  for (const std::string& notice : summary.notices) text += notice + '\n';
  if (!summary.skipped.empty()) {
    text +=
        std::format("Left out {}, such as {}.\n", counted(summary.skipped.size(), "other file"), summary.skipped[0]);
  }
  const std::string_view unit = summary.videos > 0 ? "frame" : "photo";
  if (summary.excluded_frames > 0)
    text += std::format("Left out {} that the study excludes.\n", counted(summary.excluded_frames, unit));
  if (summary.videos_with_sound > 0) {
    text += std::format("Voices remain: {} sound. --no-sound drops it.\n",
                        counted(summary.videos_with_sound, "video has", "videos have"));
  }
  if (summary.extra_boxes > 0)
    text += std::format("Added {} from --boxes.\n", counted(summary.extra_boxes, "box", "boxes"));
  text += std::format("Masked {} of {}", summary.masked_frames, counted(summary.frames, unit));
  if (summary.spared_frames > 0) text += std::format(", and kept a face in {}", summary.spared_frames);
  return text +
         std::format(".\nOutput: {}\nCheck before sharing: {}\n", summary.output.string(), summary.sheet.string());
}

Json as_json(const RedactSummary& summary) {
  Json doubts = Json::array();
  for (const auto& [file, in_video, doubt, picture] : summary.doubts) {
    const auto [left, top, width, height] = doubt.box;
    doubts.push_back({{"file", file},
                      {"frame", in_video ? Json(doubt.frame + 1) : Json()},
                      {"reason", doubt.reason},
                      {"box", {std::lround(left), std::lround(top), std::lround(width), std::lround(height)}}});
  }
  return {{"output", summary.output.string()},
          {"sheet", summary.sheet.string()},
          {"photos", summary.photos},
          {"videos", summary.videos},
          {"frames", summary.frames},
          {"masked_frames", summary.masked_frames},
          {"kept_frames", summary.spared_frames},
          {"excluded_frames", summary.excluded_frames},
          {"extra_boxes", summary.extra_boxes},
          {"voices_remain", summary.videos_with_sound > 0},
          {"failed", json_of(summary.failed)},
          {"partial", json_of(summary.partial)},
          {"skipped", summary.skipped},
          {"doubts", doubts},
          {"notices", summary.notices},
          {"models", summary.models}};
}

}  // namespace

void add_redact(CLI::App& app) {
  const auto options = std::make_shared<RedactOptions>();
  CLI::App& command = add_command(
      app, "redact", "Hide every face in a video, a photo or a folder", [options](const Progress& progress) {
        const RedactSummary summary = redact(*options, stoppable(progress));
        const int lacking = summary.failed.size() + summary.partial.size();
        return Summary{as_text(summary), as_json(summary),
                       lacking > 0 ? std::format("{} left out or partial. All that was written is redacted.",
                                                 counted(lacking, "file is", "files are"))
                                   : ""};
      });
  command.add_option("input", options->input, "A video, a photo or a folder of both")->required()->type_name("INPUT");
  command.add_option("-o,--output", options->output, "The redacted copy")->required()->type_name("OUTPUT");
  command
      .add_option("--keep", options->keep,
                  "Spare someone: a photo, a folder of photos, or a name or number in the study")
      ->allow_extra_args(false)
      ->type_name("WHO");
  command.add_option("--study", options->study, "Leave out what this study excludes, and take names from it")
      ->type_name("STUDY");
  const std::map<std::string, MaskStyle> styles{
      {"solid", MaskStyle::solid}, {"blur", MaskStyle::blur}, {"pixels", MaskStyle::pixels}};
  add_choice(command, "--mask", styles, options->style, "solid (default, and cannot be undone), blur or pixels");
  command.add_flag("--bodies", options->whole_bodies, "Hide whole bodies");
  command
      .add_option("--boxes", options->boxes,
                  "Mask these too: a CSV of file,frame,last_frame,start_s,end_s,left,top,width,height")
      ->type_name("FILE");
  command.add_flag_callback("--no-sound", [options] { options->sound = false; }, "Drop the sound, and so the voices");
  command.add_flag("--keep-location", options->location, "Keep the place at which photos were taken");
  command.add_option("--sheet", options->sheet, "The contact sheet (default: beside the output, as NAME.check.jpg)")
      ->type_name("FILE");
  command
      .add_option("--models", options->models,
                  "standard, a folder, or bundled, which finds fewer faces (default: EGOTRACK_MODELS, else standard)")
      ->type_name("SET");
  command.footer(
      "Examples:\negotrack redact walk.mp4 -o safe.mp4 --keep anna.jpg\n"
      "egotrack redact monday -o shared/monday --study study --keep Anna");
}

}  // namespace egotrack::cli
