#include "egotrack/jobs/upright_footage.h"

#include <algorithm>
#include <format>
#include <map>

#include "egotrack/jobs/footage.h"
#include "egotrack/output/wording.h"
#include "egotrack/study/study_found_turns.h"

namespace egotrack {

bool turn_upright(Study& study, RecordingId id, Footage& footage, std::function<TurnDetectors()> open_detectors,
                  const Progress& progress) {
  Recording& recording = footage.recording;
  if (recording.given.turn || !footage.detections.empty()) return false;
  const std::vector<Observation> seen = study.observations(id, Vectors::none);
  std::vector<int> turns = find_turns({recording, seen, look_into(recording, std::move(open_detectors))}, progress);
  const std::vector<int> turned_before = frames_with_found_turn(study, id);
  // All frames of a video have one shape.
  const auto is_sideways = [](int turn) { return turn % 180 != 0; };
  if (recording.medium != Medium::photos && !turned_before.empty() && std::ranges::any_of(turns, is_sideways))
    return false;
  for (const int frame : turned_before) turns[frame] = 0;

  std::map<int, int> found;
  for (int frame = 0; frame < std::ssize(turns); ++frame) {
    int& turn = recording.frames[frame].turn;
    if (turns[frame] != 0) found[frame] = turn = (turn + turns[frame]) % 360;
  }
  if (found.empty()) return false;
  note_found_turns(study, id, found);
  study.update_footage(id, footage);
  return true;
}

void restore_found_turns(const Study& study, RecordingId id, Footage& footage) {
  const std::vector<int> turned = frames_with_found_turn(study, id);
  if (turned.empty() || footage.recording.given.turn) return;
  const Footage before = study.footage(id);
  const auto old_places = places_in_files(before.recording);
  std::map<std::pair<std::string_view, int>, int> turned_by_place;
  for (const int frame : turned) turned_by_place.emplace(old_places[frame], frame);

  const bool moved = before.source != footage.source;  // A copy may have other times.
  for (int frame = 0; const auto& place : places_in_files(footage.recording)) {
    const FileStamp& stamp = footage.stamps[frame];
    int& turn = footage.recording.frames[frame++].turn;
    const auto old = turned_by_place.find(place);
    if (old == turned_by_place.end()) continue;
    const FileStamp& old_stamp = before.stamps[old->second];
    if (moved ? stamp.bytes == old_stamp.bytes : stamp == old_stamp) turn = before.recording.frames[old->second].turn;
  }
}

std::vector<std::string> turn_notices(const Study& study) {
  std::vector<std::string> notices;
  for (const RecordingId id : study.tracked_recordings()) {
    const std::size_t count = frames_with_found_turn(study, id).size();
    if (count == 0) continue;
    const Recording recording = study.footage(id).recording;
    notices.push_back(std::format(
        "{} was taken upside down or on its side, and is turned upright in {} of {}. If that is wrong, give --rotate.",
        recording.name, counted(count, recording.medium == Medium::photos ? "photo" : "frame"),
        recording.frames.size()));
  }
  return notices;
}

}  // namespace egotrack
