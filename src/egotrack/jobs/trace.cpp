#include "egotrack/jobs/trace.h"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/core/whole_file.h"

namespace egotrack {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double value, double steps) { return std::round(value * steps) / steps; }

Json describe(int frame, const Match& match, const char* score_name) {
  const Box& box = match.box;
  Json json{{"frame", frame}, {"box", nullptr}, {"detection", nullptr}, {score_name, rounded(match.score, 1e4)}};
  if (!box.empty()) {
    for (const double value : {box.left, box.top, box.width, box.height}) json["box"].push_back(rounded(value, 100));
  }
  if (match.detection) json["detection"] = *match.detection;
  return json;
}

Json describe(const Tracklet& tracklet, double confidence) {
  Json matches = Json::array();
  for (int frame = tracklet.frames.begin; frame < tracklet.frames.end; ++frame) {
    matches.push_back(describe(frame, tracklet.at(frame), "score"));
  }
  return {
      {"seed_frame", tracklet.seed.frame}, {"confidence", rounded(confidence, 1e4)}, {"matches", std::move(matches)}};
}

Json describe(const Bag& bag, const Prototype& prototype) {
  Json votes = Json::array();
  for (int frame = prototype.frames.begin; frame < prototype.frames.end; ++frame) {
    const Vote& vote = prototype.votes[frame - prototype.frames.begin];
    votes.push_back(describe(frame, vote.match, "confidence"));
    votes.back()["seed"] = vote.is_seed;
    votes.back()["occluded"] = vote.occluded;
  }
  return {{"tracklets", bag}, {"confidence", rounded(prototype.confidence, 1e4)}, {"prototype", std::move(votes)}};
}

Json describe(const EventTrace& event) {
  Json json{{"event", event.event}, {"tracklets", Json::array()}, {"bags", Json::array()}};
  for (int index = 0; index < event.tracklets.size(); ++index) {
    json["tracklets"].push_back(describe(event.tracklets[index], event.tracklet_confidences[index]));
  }
  for (int index = 0; index < event.bags.size(); ++index) {
    json["bags"].push_back(describe(event.bags[index], event.prototypes[index]));
  }
  json["dropped_bags"] = event.dropped_bags;
  return json;
}

bool names_one_file(const std::filesystem::path& place) { return place.extension() == ".json"; }

}  // namespace

void prepare_trace(const std::filesystem::path& place, std::size_t recordings) {
  if (names_one_file(place) && recordings > 1) {
    throw UsageError(std::format("--trace {} holds one recording, and there are {}. Name a folder instead.",
                                 place.string(), recordings));
  }
  std::error_code error;
  create_directories(names_one_file(place) ? absolute(place).parent_path() : place, error);
  if (error) throw Error(std::format("{} cannot be made: {}. Choose another place.", place.string(), error.message()));
}

void write_trace(const std::filesystem::path& place, const Recording& recording, const EbotOptions& options,
                 std::span<const EventTrace> trace) {
  Json json{{"recording", recording.name}};
  for (const EbotConstant& constant : ebot_constants()) json["constants"][constant.name] = constant.get(options);
  for (const Frame& frame : recording.frames) json["photos"].push_back(frame.file);
  json["events"] = Json::array();
  for (const EventTrace& event : trace) json["events"].push_back(describe(event));
  const std::filesystem::path file = names_one_file(place) ? place : place / (recording.name + ".json");
  // A file's name need not be UTF-8.
  write_whole_file(file, json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace egotrack
