#include <format>
#include <map>
#include <memory>

#include "command.h"
#include "egotrack/jobs/render.h"
#include "egotrack/jobs/track_settings.h"
#include "egotrack/output/wording.h"
#include "terminal_progress.h"

namespace egotrack::cli {
namespace {

Summary summary_of(const Rendered& rendered, const std::filesystem::path& output) {
  const WrittenVideo& video = rendered.video;
  std::string text = std::format("Wrote {}: {} in {} of {}, {} sound.\n", output.string(),
                                 counted(rendered.people, "person", "people"), counted(video.frames, "frame"),
                                 rendered.recording, video.sound ? "with" : "without");
  for (const std::string& notice : video.notices) text += notice + '\n';
  return {text,
          {{"output", output},
           {"recording", rendered.recording},
           {"people", rendered.people},
           {"frames", video.frames},
           {"duration_s", video.duration_s},
           {"sound", video.sound},
           {"notices", video.notices}}};
}

}  // namespace

void add_render(CLI::App& app) {
  const auto request = std::make_shared<RenderRequest>();
  CLI::App& command = add_command(app, "render", "Write a recording as a video, with boxes and names",
                                  [request](const Progress& progress) {
                                    return summary_of(render(*request, stoppable(progress)), request->output);
                                  });
  command.add_option("study", request->study, "The study's folder")->required()->type_name("STUDY");
  command.add_option("recording", request->recording, "Its path or name, if the study has several")
      ->type_name("RECORDING");
  command.add_option("-o,--output", request->output, "The video to write: .mp4, .mov or .mkv")
      ->required()
      ->type_name("VIDEO");
  static const std::map<std::string, ShownBoxes> boxes{
      {"both", ShownBoxes::both}, {"face", ShownBoxes::face}, {"body", ShownBoxes::body}};
  command
      .add_option_function<std::string>(
          "--boxes", [request](const std::string& name) { request->boxes = boxes.at(name); },
          "Which boxes to draw (default: both)")
      ->transform(CLI::IsMember({"both", "face", "body"}, CLI::ignore_case).description(""))
      ->type_name("both|face|body");
  command.add_flag_callback("--no-sound", [request] { request->sound = false; }, "Leave out the sound");
  command
      .add_option_function<std::string>(
          "--rate", [request](const std::string& text) { request->photos_per_s = plain_number("--rate", text); },
          std::format("Photos shown in a second, for a photo-stream (default: {})", kDefaultPhotosPerS))
      ->type_name("N");
  command.footer("Example: egotrack render study walk.mp4 -o boxes.mp4");
}

}  // namespace egotrack::cli
