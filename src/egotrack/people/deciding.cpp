// Checks an edit, and anchors it as a decision.
#include <strings.h>

#include <algorithm>
#include <format>
#include <ranges>

#include "egotrack/core/errors.h"
#include "egotrack/people/corrections.h"
#include "egotrack/people/sides.h"

namespace egotrack {
namespace {

std::string words_of(const Edit& edit) {
  constexpr std::size_t kMostBytes = 200;
  const char* what = edit.kind == DecisionKind::name ? "A name" : "A role";
  std::string text = edit.text;
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  if (text.size() > kMostBytes) {
    throw UsageError(
        std::format("{} takes up to {} bytes, and this has {}. Shorten it.", what, kMostBytes, text.size()));
  }
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; })) {
    throw UsageError(std::format("{} is one line of text. Leave out tabs, line breaks and control characters.", what));
  }
  for (const std::string_view role : {kMirrorRole, kScreenRole}) {
    if (edit.kind == DecisionKind::role && ::strcasecmp(text.c_str(), std::string(role).c_str()) == 0) text = role;
  }
  return text;
}

void check_part(const Part& part, const Person& person, std::span<const Analysis> analyses) {
  if (part.empty()) throw UsageError(std::format("Choose some of the tracks or sightings of {}.", person.number));
  const auto track_at = [&](TrackRef ref) -> const Track& {
    if (std::ranges::binary_search(person.tracks, ref)) return analyses[ref.recording].tracks[ref.track];
    throw UsageError(
        std::format("Track {} is not one of person {}'s. Choose among theirs.", ref.track + 1, person.number));
  };
  std::ranges::for_each(part.tracks, track_at);
  for (const auto& [track, frame] : part.sightings) {
    if (std::ranges::binary_search(track_at(track).sightings, frame, {}, &Sighting::frame)) continue;
    throw UsageError(
        std::format("Track {} has no sighting in frame {}. Choose among its own.", track.track + 1, frame + 1));
  }
}

std::vector<Person> others_in(const Edit& edit, const Corrections& study) {
  std::vector<Person> others;
  for (const int number : edit.others) {
    if (number == edit.person) throw UsageError(std::format("{} is named twice. Name another person.", number));
    if (std::ranges::count(others, number, &Person::number) == 0) others.push_back(study.person(number));
  }
  return others;
}

int decision_to_undo(int number, const Corrections& study) {
  const auto can_be_undone = [&](const Decision& decision) {
    return decision.kind != DecisionKind::undo && study.lessons().standings.at(decision.number) != Standing::undone;
  };
  for (const Decision& decision : study.decisions() | std::views::reverse) {
    if (number == 0 && can_be_undone(decision)) return decision.number;
    if (decision.number != number) continue;
    if (can_be_undone(decision)) return number;
    throw UsageError(std::format("Decision {} is {}. To have a decision back, make it again.", number,
                                 decision.kind == DecisionKind::undo ? "itself an undo" : "already undone"));
  }
  if (number == 0) throw UsageError("There is no decision to undo.");
  throw UsageError(std::format("There is no decision {}. Take a number from the list of decisions.", number));
}

void anchor_ends(const Edit& edit, const Corrections& study, const Anchoring& anchoring, Decision& decision) {
  const auto& encounters = std::ranges::find(study.presences(), edit.person, &Presence::person)->encounters;
  if (edit.encounter < 0 || edit.encounter >= encounters.size()) {
    throw UsageError(std::format("Person {} has no encounter {}. Choose from 1 to {}.", edit.person, edit.encounter + 1,
                                 encounters.size()));
  }
  const Encounter& encounter = encounters[edit.encounter];
  const Recording& recording = study.analyses()[encounter.recording].recording;
  const FrameRange from = encounter.frames, to = edit.frames;
  if (to.begin < 0 || to.end > recording.frames.size()) {
    throw UsageError(
        std::format("{} has frames 1 to {}. Keep both ends among them.", recording.name, recording.frames.size()));
  }
  if (to.end <= to.begin) throw UsageError("The encounter would end before it starts. Put its ends in order.");
  if (std::ranges::none_of(encounter.seen, [&](int frame) { return to.contains(frame); })) {
    throw UsageError("The encounter would keep none of its sightings. If they are wrong, split them off instead.");
  }
  decision.person = anchoring.sample(study.person(edit.person), encounter.recording, to);
  Stretch& ends = decision.ends.stretches.emplace_back();
  for (const int frame : {from.begin, from.end - 1, to.begin, to.end - 1}) ends.push_back({encounter.recording, frame});
}

void anchor_part(const Edit& edit, const Corrections& study, const Anchoring& anchoring, Decision& decision) {
  const Person& person = study.person(edit.person);
  check_part(edit.part, person, study.analyses());
  decision.part = anchoring.part(person, edit.part);
  if (edit.kind == DecisionKind::belongs) {
    decision.person = anchoring.whole(person);
  } else if (decision.part.sightings < count_sightings(person.tracks, study.analyses())) {
    decision.person = anchoring.rest(person, edit.part);
  } else if (edit.kind == DecisionKind::split && edit.others.empty()) {
    throw UsageError(std::format("That is all of person {}. Leave something to split it from.", person.number));
  } else {
    // All of them is no part.
    decision.part = {};
    decision.person = anchoring.whole(person);
    if (edit.kind != DecisionKind::split) return;
    decision =
        decision_for({.kind = DecisionKind::merge, .person = edit.others.front(), .others = {edit.person}}, study);
  }
}

}  // namespace

Decision decision_for(const Edit& edit, const Corrections& study) {
  Decision decision{.kind = edit.kind};
  if (edit.kind == DecisionKind::undo) {
    decision.undoes = decision_to_undo(edit.decision, study);
    return decision;
  }
  const Person& person = study.person(edit.person);
  std::vector<Person> others = others_in(edit, study);
  const Anchoring anchoring(study.analyses(), study.linking(), study.lessons());
  switch (edit.kind) {
    case DecisionKind::name:
      decision.renames = !person.name.empty();
      [[fallthrough]];
    case DecisionKind::role:
      decision.text = words_of(edit);
      [[fallthrough]];
    case DecisionKind::is_a_person:
      decision.person = anchoring.whole(person);
      break;
    case DecisionKind::merge:
      if (others.empty()) throw UsageError(std::format("Name someone to merge with {}.", person.number));
      decision.person = anchoring.whole_beside(person, others);
      others.push_back(person);
      for (const Person& other : std::span(others).first(others.size() - 1)) {
        decision.others.push_back(anchoring.whole_beside(other, others));
      }
      break;
    case DecisionKind::refuse:
      if (others.size() != 1) throw UsageError(std::format("Name one person who is not {}.", person.number));
      decision.person = anchoring.whole(person);
      decision.others = {anchoring.whole(others.front())};
      break;
    case DecisionKind::split:
      if (others.size() > 1) throw UsageError("What is split off can go to one person. Name no more.");
      if (!others.empty()) decision.others = {anchoring.whole_beside(others.front(), {&person, 1})};
      [[fallthrough]];
    case DecisionKind::belongs:
      anchor_part(edit, study, anchoring, decision);
      break;
    case DecisionKind::not_a_person:
      if (edit.part.empty()) {
        decision.person = anchoring.whole(person);
      } else {
        anchor_part(edit, study, anchoring, decision);
      }
      break;
    case DecisionKind::move_ends:
      anchor_ends(edit, study, anchoring, decision);
      break;
    case DecisionKind::undo:
      break;
  }
  return decision;
}

}  // namespace egotrack
