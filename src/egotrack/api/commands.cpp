#include "egotrack/api/commands.h"

#include <tbb/task_arena.h>

#include <format>

#include "egotrack/jobs/export.h"
#include "egotrack/jobs/follow.h"
#include "egotrack/jobs/redact.h"
#include "egotrack/jobs/scan.h"
#include "egotrack/jobs/track.h"

namespace egotrack::api {
namespace {

tbb::task_arena arena_of(int threads) {
  if (threads < 0) throw UsageError(std::format("threads must be 0, for one a core, or more, got {}", threads));
  return tbb::task_arena(threads > 0 ? threads : tbb::task_arena::automatic);
}

template <class Choice>
std::optional<Choice> chosen(const char* option, const std::string& name, const std::map<std::string, Choice>& all) {
  if (name.empty()) return {};
  if (all.contains(name)) return all.at(name);
  std::string names;
  for (const auto& [known, choice] : all) names += (names.empty() ? "" : " or ") + known;
  throw UsageError(std::format("{} must be {}, got '{}'", option, names, name));
}

Outcome outcome_of(const TrackSummary& summary) {
  return {summary.outputs.report, summary.failures.failed, summary.failures.partial, summary.notices};
}

}  // namespace

ScanOutcome scan(const ScanRequest& request) {
  if (request.inputs.empty()) throw UsageError("There is nothing to scan. Name a card, a folder or a video.");
  const egotrack::ScanRequest job{.inputs = request.inputs, .camera = request.camera};
  ScanSummary summary = arena_of(request.threads).execute([&] { return egotrack::scan(job); });
  ScanOutcome outcome{.failed = summary.failed, .notices = summary.intake.notices};
  for (FoundFootage& found : summary.intake.recordings)
    outcome.recordings.push_back(std::move(found.footage.recording));
  return outcome;
}

Outcome track(const TrackRequest& request, const Progress& progress) {
  const TrackOptions options{.inputs = request.inputs,
                             .study = request.study,
                             .models = request.models,
                             .settings = {.method = chosen("method", request.method, methods_by_name()),
                                          .link = chosen("link", request.link, link_scopes_by_name()),
                                          .numbers = request.settings},
                             .device = request.device,
                             .camera = request.camera};
  return outcome_of(arena_of(request.threads).execute([&] { return egotrack::track(options, progress); }));
}

FollowOutcome follow(const FollowRequest& request, const Progress& progress) {
  const egotrack::FollowRequest job{.video = request.video,
                                    .study = request.study,
                                    .box = request.box,
                                    .like = request.like,
                                    .at_s = request.at_s,
                                    .learner = request.learner,
                                    .options = request.options,
                                    .camera = request.camera,
                                    .models = request.models};
  const FollowSummary summary = arena_of(request.threads).execute([&] { return egotrack::follow(job, progress); });
  return {outcome_of(summary.study), summary.person};
}

Outcome redact(const RedactRequest& request, const Progress& progress) {
  const RedactOptions options{.input = request.input,
                              .output = request.output,
                              .keep = request.keep,
                              .study = request.study,
                              .boxes = request.boxes,
                              .sheet = request.sheet,
                              .models = request.models,
                              .style = request.mask,
                              .whole_bodies = request.whole_bodies,
                              .sound = request.sound,
                              .location = request.location};
  const RedactSummary summary = arena_of(request.threads).execute([&] { return egotrack::redact(options, progress); });
  return {summary.sheet, summary.failed, summary.partial, summary.notices};
}

std::vector<std::filesystem::path> export_to(const ExportRequest& request, const Progress& progress) {
  if (request.studies.empty()) throw UsageError("There is nothing to export. Name a study.");
  const std::map<std::string, BoxKind> box_kinds = {{"face", BoxKind::face}, {"body", BoxKind::body}};
  const egotrack::ExportRequest job{.studies = request.studies,
                                    .folder = request.output,
                                    .format = request.to,
                                    .boxes = chosen("boxes", request.boxes, box_kinds),
                                    .tables = request.tables,
                                    .epoch_s = request.epoch_s};
  return arena_of(request.threads).execute([&] { return export_study(job, progress); });
}

}  // namespace egotrack::api
