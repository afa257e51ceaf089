#include "egotrack/review/changes.h"

#include <array>
#include <format>
#include <map>
#include <nlohmann/json.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/output/report_parts.h"

namespace egotrack::review {
namespace {

using report::Json;

template <typename T>
const T& item_of(std::span<const T> items, int index) {
  if (index < 0 || index >= items.size()) throw std::out_of_range("it names something that the study does not have");
  return items[index];
}

template <std::size_t kSize>
std::vector<std::array<int, kSize>> rows_of(const Json& body, const char* name) {
  return body.value(name, std::vector<std::array<int, kSize>>{});
}

Part part_of(const Json& body, std::span<const Analysis> analyses) {
  Part part;
  for (const auto [recording, track] : rows_of<2>(body, "tracks")) part.tracks.push_back({recording, track});
  for (const auto [recording, track, frame] : rows_of<3>(body, "sightings")) {
    part.sightings.push_back({{recording, track}, frame});
  }
  // A track from one of its frames onwards, which in a video is more sightings than the page knows of.
  for (const auto [recording, track, first] : rows_of<3>(body, "onwards")) {
    for (const Sighting& sighting : item_of(std::span(item_of(analyses, recording).tracks), track).sightings) {
      if (sighting.frame >= first) part.sightings.push_back({{recording, track}, sighting.frame});
    }
  }
  return part;
}

Edit edit_of(const Json& body, std::span<const Analysis> analyses) {
  static const std::map<std::string, DecisionKind> kinds = {{"name", DecisionKind::name},
                                                            {"role", DecisionKind::role},
                                                            {"merge", DecisionKind::merge},
                                                            {"refuse", DecisionKind::refuse},
                                                            {"split", DecisionKind::split},
                                                            {"not_a_person", DecisionKind::not_a_person},
                                                            {"is_a_person", DecisionKind::is_a_person},
                                                            {"move_ends", DecisionKind::move_ends},
                                                            {"undo", DecisionKind::undo}};
  return {.kind = kinds.at(body.at("kind")),
          .person = body.value("person", 0),
          .text = body.value("text", ""),
          .others = body.value("others", std::vector<int>{}),
          .part = part_of(body, analyses),
          .encounter = body.value("encounter", 0),
          .frames = {body.value("begin", 0), body.value("end", 0)},
          .decision = body.value("decision", 0)};
}

CodedFrame coded_frame_of(const Json& body, std::span<const Analysis> analyses) {
  static const std::map<std::string, std::optional<Code>> codes = {
      {"nobody", Code::nobody}, {"passers_by", Code::passers_by},   {"one_companion", Code::one_companion},
      {"group", Code::group},   {"cannot_tell", Code::cannot_tell}, {"none", std::nullopt}};
  const FrameRef where{body.at("recording"), body.at("frame")};
  if (item_of(std::span(item_of(analyses, where.recording).observations), where.frame).condition != Condition::usable) {
    throw std::out_of_range("that frame is not usable");
  }
  return {where, codes.at(body.at("code"))};
}

}  // namespace

Change change_of(const Request& request, std::span<const Analysis> analyses, std::int64_t revision) try {
  const Json body = Json::parse(request.body);
  if (body.at("revision") != revision) return Stale{};
  if (request.path == "edit") return edit_of(body, analyses);
  if (request.path == "answer") return Answer{body.at("question"), body.at("yes")};
  if (request.path == "code") return coded_frame_of(body, analyses);
  throw std::out_of_range("there is no such change");
} catch (const std::exception& error) {
  throw UsageError(std::format("The request was not understood ({}). Load the page again.", error.what()));
}

Reply receipt_of(const DecisionEntry& decision) {
  return Reply::json(report::text_of(
      {{"number", decision.number}, {"description", decision.description}, {"persons", decision.persons}}));
}

}  // namespace egotrack::review
