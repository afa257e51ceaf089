#include <format>
#include <memory>

#include "camera_options.h"
#include "command.h"
#include "egotrack/jobs/follow.h"
#include "egotrack/jobs/follow_words.h"
#include "egotrack/output/wording.h"
#include "failed_files.h"

namespace egotrack::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Arguments {
  FollowRequest request;
  std::optional<std::string> box, at;
  std::vector<std::string> rest_of_box;  // What the shell has split off at spaces.
};

FollowRequest request_of(Arguments arguments) {
  if (!arguments.box && !arguments.rest_of_box.empty()) throw CLI::ExtrasError(arguments.rest_of_box);
  for (const std::string& word : arguments.rest_of_box) *arguments.box += ' ' + word;
  if (arguments.box) arguments.request.box = parse_box(*arguments.box);
  if (arguments.at) arguments.request.at_s = parse_moment(*arguments.at);
  return arguments.request;
}

const char* part_of(const FollowSummary& summary) { return summary.start.face.empty() ? "body" : "face"; }

std::string as_text(const FollowSummary& summary) {
  std::string text;
  if (summary.similarity)
    text += std::format("Found the person in the photo (similarity {:.2f}).\n", *summary.similarity);
  text +=
      std::format("{}: followed the {} in {} at {}, with {}{}. It is seen in {} of {}.\n", summary.recording,
                  part_of(summary), box_text(summary.start.box()), moment_text(summary.start_s), summary.learner,
                  summary.followed ? "" : " (already done)", counted(summary.frames_present, "frame"), summary.frames);
  for (const std::string& notice : summary.study.notices) text += notice + '\n';
  if (summary.person > 0) {
    text += std::format("The target is person {}{}, in view for {} in {}.\n", summary.person,
                        summary.name.empty() ? "" : " (" + summary.name + ")", spoken_duration(summary.in_view_s),
                        counted(summary.encounters, "encounter"));
  }
  return text + std::format("Report: {}\n", summary.study.outputs.report.string());
}

Json as_json(const FollowSummary& summary) {
  const auto or_null = [](std::optional<double> number) { return number ? Json(*number) : Json(); };
  const Box& box = summary.start.box();
  return {{"report", summary.study.outputs.report.string()},
          {"recording", summary.recording},
          {"person", summary.person > 0 ? Json(summary.person) : Json()},
          {"part", part_of(summary)},
          {"start_frame", summary.start.frame + 1},
          {"start_s", summary.start_s},
          {"start_box", {box.left, box.top, box.width, box.height}},
          {"similarity", or_null(summary.similarity)},
          {"learner", summary.learner},
          {"followed", summary.followed},
          {"frames", summary.frames},
          {"frames_present", summary.frames_present},
          {"truncated", summary.truncated},
          {"in_view_s", or_null(summary.in_view_s)},
          {"encounters", summary.encounters},
          {"failed", json_of(summary.study.failures.failed)},
          {"partial", json_of(summary.study.failures.partial)},
          {"notices", summary.study.notices},
          {"models", summary.study.models}};
}

}  // namespace

void add_follow(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  FollowRequest& request = arguments->request;
  CLI::App& command = add_command(app, "follow", "Follow one person through a video, and add them to a study",
                                  [arguments](const Progress& progress) {
                                    const FollowSummary summary = follow(request_of(*arguments), progress);
                                    return Summary{as_text(summary), as_json(summary), summary.study.failures.line()};
                                  });
  command.add_option("video", request.video, "The video to follow them in")->required()->type_name("VIDEO");
  command.add_option("rest", arguments->rest_of_box)->group("");
  command.add_option("-o,--output", request.study, "The study's folder: new, empty or a study to add to")
      ->required()
      ->type_name("STUDY");
  command.add_option("--box", arguments->box, "Their body or face: left, top, width and height, in pixels from 0")
      ->type_name("X,Y,W,H");
  command.add_option("--like", request.like, "A photo of them, in place of --box")->type_name("PHOTO");
  command.add_option("--at", arguments->at, "When the box holds them, such as 1:23 (default: the first frame)")
      ->type_name("TIME");
  command.add_option("--learner", request.learner, "The default is neural, or struck with the bundled models")
      ->transform(CLI::IsMember(learner_names(), CLI::ignore_case))
      ->type_name("NAME");
  command
      .add_option("--models", request.models,
                  "standard, bundled or a folder (default: the study's set, else EGOTRACK_MODELS, else standard)")
      ->type_name("SET");
  command.add_option("--trace", request.trace, "Write each frame's score, state and support vectors, as .csv or .json")
      ->type_name("FILE");
  add_camera_options(command, request.camera);
  const auto add_switch = [&](const std::string& name, bool& on, const std::string& help) {
    command.add_flag_callback(name, [&on] { on = false; }, help)->group("EGOTRACKER'S THREE IDEAS");
  };
  add_switch("--no-gate", request.options.gate, "Keep learning when the score falls, and never report absence");
  add_switch("--no-scale", request.options.scale, "Keep the box's first size");
  add_switch("--no-steer", request.options.steer, "Search round the last box only, whatever the head does");
  command.footer(
      "Examples:\negotrack follow walk.mp4 --box 210,80,60,170 --at 1:23 -o study\n"
      "egotrack follow walk.mp4 --like anna.jpg -o study");
}

}  // namespace egotrack::cli
