// A BORIS project for each recording, with an observation for each of its parts.
#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <tuple>

#include "egotrack/exchange/formats.h"

namespace egotrack {
namespace {

using BorisJson = nlohmann::ordered_json;

constexpr double kLongestBorisPartS = 7 * 86400;  // BORIS shows a later time as a date in 1970.

// A state has no field for its end: the rows of one subject and behaviour start and stop it in turn.
BorisJson boris_events(const ExportedFile& file, const PlayedPart& part) {
  std::vector<std::pair<std::int64_t, const Tier*>> changes;
  for (const Tier& tier : file.tiers) {
    for (const auto [begin, end] : played_ms(tier, part)) changes.insert(changes.end(), {{begin, &tier}, {end, &tier}});
  }
  std::ranges::sort(changes);
  BorisJson events = BorisJson::array();
  for (const auto& [time_ms, tier] : changes) {
    events.push_back({time_ms / 1000.0, file.labels.at(tier->person), name_of(tier->coded), "", ""});
  }
  return events;
}

BorisJson boris_observation(const ExportedFile& file, const PlayedPart& part) {
  BorisJson observation{{"type", part.video.empty() ? "LIVE" : "MEDIA"},
                        {"date", file.start_of(part)},
                        {"description", ""},
                        {"time offset", 0.0},
                        {"independent_variables", BorisJson::object()},
                        {"visualize_spectrogram", false},
                        {"visualize_waveform", false},
                        {"close_behaviors_between_videos", false},
                        {"events", boris_events(file, part)},
                        {"file", BorisJson::object()}};
  if (part.video.empty()) return observation;

  const std::string video = part.video;
  const double length_s = part.shown_ms.back().end / 1000.0;
  for (int player = 1; player <= 8; ++player) observation["file"][std::to_string(player)] = BorisJson::array();
  observation["file"]["1"].push_back(video);
  BorisJson& media = observation["media_info"];
  media["length"][video] = length_s;
  media["fps"][video] = length_s > 0 ? part.frames.size() / length_s : 0;
  media["hasVideo"][video] = true;
  media["hasAudio"][video] = false;  // A study does not know.
  media["offset"]["1"] = 0.0;
  return observation;
}

void write_boris(std::ostream& out, const ExportedFile& file) {
  BorisJson project{{"project_format_version", "7.0"},
                    {"project_name", file.recording().name},
                    {"project_description", "Exported by egotrack"},
                    {"project_date", file.start_of(file.parts.front())},
                    {"time_format", "hh:mm:ss"},
                    {"behavioral_categories", BorisJson::array()},
                    {"behaviors_coding_map", BorisJson::array()}};
  for (const char* key : {"behavioral_categories_config", "independent_variables", "coding_map", "converters",
                          "subjects_conf", "behaviors_conf"}) {
    project[key] = BorisJson::object();
  }
  const auto add_to = [&](const char* list, BorisJson entry) {
    const std::string index = std::to_string(project[list].size());
    project[list][index] = std::move(entry);
  };
  for (const Coded coded : kAllCoded) {
    add_to("behaviors_conf", {{"type", "State event"},
                              {"key", ""},
                              {"code", name_of(coded)},
                              {"description", ""},
                              {"category", ""},
                              {"modifiers", BorisJson::object()},
                              {"excluded", ""},
                              {"coding map", ""}});
  }
  for (const Tier& tier : file.tiers) {
    if (tier.coded != Coded::encounter) continue;
    add_to("subjects_conf", {{"key", ""}, {"name", file.labels.at(tier.person)}, {"description", name_of(tier.kind)}});
  }
  for (const PlayedPart& part : file.parts) project["observations"][part.name] = boris_observation(file, part);
  // BORIS reads a project in the system's own encoding, which only ASCII survives.
  out << project.dump(-1, ' ', /*ensure_ascii=*/true, BorisJson::error_handler_t::replace) << '\n';
}

}  // namespace

ExportFormat boris_format() {
  return {.name = "boris", .extension = ".boris", .write = write_boris, .longest_part_s = kLongestBorisPartS};
}

}  // namespace egotrack
