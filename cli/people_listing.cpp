#include "people_listing.h"

#include <algorithm>
#include <format>

#include "egotrack/output/wording.h"

namespace egotrack::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kStandings[] = {"applied", "undone", "detached"};
constexpr const char* kQuestionKinds[] = {"same_person", "belongs", "is_a_person"};

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json minutes_of(const Tally& tally) { return tally.seconds() ? Json(*tally.seconds() / 60) : Json(); }

const Recording& recording_at(const StudyEditor& study, int index) { return study.analyses()[index].recording; }
const Track& track_at(const StudyEditor& study, TrackRef ref) {
  return study.analyses()[ref.recording].tracks[ref.track];
}

const Presence& presence_of(const StudyEditor& study, int number) {
  return *std::ranges::find(study.presences(), number, &Presence::person);
}

std::string called(const StudyEditor& study, int number) {
  const std::string& name = study.person(number).name;
  return name.empty() ? std::to_string(number) : std::format("{} ({})", number, name);
}

// As --tracks and --frames take it.
std::string place(const StudyEditor& study, int recording, int index) {
  return std::format("{}:{}", recording_at(study, recording).name, index + 1);
}

// Three columns, which only a study with gaze has.
std::string gaze_heading(const StudyEditor& study) {
  return study.looking().has_gaze() ? "Looked at    At the face  Valid gaze   " : "";
}

std::string gaze_cells(const StudyEditor& study, const std::optional<Looks>& looks) {
  if (!study.looking().has_gaze()) return {};
  std::string cells;
  for (const auto part : {&Looks::at_person_s, &Looks::at_face_s, &Looks::valid_s})
    cells += std::format("{:<11}  ", looks ? spoken_duration((*looks).*part) : "-");
  return cells;
}

Json with_gaze(Json row, const std::optional<Looks>& looks) {
  row["gaze_minutes"] = looks ? Json(looks->valid_s / 60) : Json();
  row["looked_at_minutes"] = looks ? Json(looks->at_person_s / 60) : Json();
  row["looked_at_face_minutes"] = looks ? Json(looks->at_face_s / 60) : Json();
  return row;
}

std::string people_heading(const StudyEditor& study) {
  return std::format("Person  Kind       Encounters  Time         {}Name (role)\n", gaze_heading(study));
}

Summary row_of(const StudyEditor& study, int number) {
  const Person& person = study.person(number);
  const Presence& presence = presence_of(study, number);
  Tally whole;
  for (const Encounter& encounter : presence.encounters) whole += encounter.whole;
  std::string words = person.name;
  if (!person.role.empty()) words += std::format("{}({})", words.empty() ? "" : " ", person.role);
  const std::optional<Looks> looks = study.looking().at(presence);
  std::string line = std::format("{:>6}  {:<9}  {:>10}  {:<11}  {}{}", number, name_of(presence.kind),
                                 presence.encounters.size(), spoken_duration(whole), gaze_cells(study, looks), words);
  line.erase(line.find_last_not_of(' ') + 1);
  return {line + '\n', with_gaze({{"person", number},
                                  {"name", or_null(person.name)},
                                  {"role", or_null(person.role)},
                                  {"kind", name_of(presence.kind)},
                                  {"encounters", presence.encounters.size()},
                                  {"minutes", minutes_of(whole)},
                                  {"sightings", count_sightings(person.tracks, study.analyses())}},
                                 looks)};
}

void add_row(Summary& table, const char* list, const Summary& row) {
  table.text += row.text;
  table.json[list].push_back(row.json);
}

Json decision_json(const DecisionEntry& decision) {
  return {{"decision", decision.number},
          {"kind", name_of(decision.kind)},
          {"made", decision.made},
          {"description", decision.description},
          {"standing", kStandings[static_cast<int>(decision.standing)]},
          {"persons", decision.persons}};
}

Summary pictures_of(const StudyEditor& study, std::span<const SightingRef> shown) {
  Summary pictures{"", Json::array()};
  for (const auto& [track, frame] : shown) {
    const Recording& recording = recording_at(study, track.recording);
    const Box& box = std::ranges::lower_bound(track_at(study, track).sightings, frame, {}, &Sighting::frame)->box();
    pictures.text += ' ' + place(study, track.recording, frame);
    pictures.json.push_back({{"recording", recording.name},
                             {"frame", frame + 1},
                             {"photo", recording.frames[frame].file},
                             {"box", {box.left, box.top, box.width, box.height}}});
  }
  return pictures;
}

std::string words_of(const StudyEditor& study, const Question& question) {
  const std::string person = called(study, question.person);
  if (question.kind == QuestionKind::is_a_person) return std::format("Is {} a person?", person);
  if (question.kind == QuestionKind::same_person) {
    return std::format("Are {} and {} one person?", person, called(study, question.other));
  }
  const int tracks = question.part.tracks.size();
  return std::format("{} really {}?", tracks == 1 ? "Is this track" : std::format("Are these {} tracks", tracks),
                     person);
}

}  // namespace

Summary list_people(const StudyEditor& study) {
  Summary table{study.linking().persons.empty() ? "Nobody was seen.\n" : people_heading(study),
                {{"people", Json::array()}}};
  for (const Person& person : study.linking().persons) add_row(table, "people", row_of(study, person.number));
  const int detached = std::ranges::count(study.decisions(), Standing::detached, &DecisionEntry::standing);
  table.json["detached_decisions"] = detached;
  if (detached > 0) {
    table.text += std::format("{} to what the study holds. See the action decisions.\n",
                              counted(detached, "decision no longer attaches", "decisions no longer attach"));
  }
  return table;
}

Summary show_person(const StudyEditor& study, int number) {
  Summary shown = row_of(study, number);
  shown.text =
      people_heading(study) + shown.text + std::format("\nEncounter  Time         {}Frames\n", gaze_heading(study));
  shown.json["encounters"] = Json::array();
  for (int index = 0; const Encounter& encounter : presence_of(study, number).encounters) {
    ++index;
    const std::optional<Looks> looks = study.looking().at(number, encounter.recording, encounter.frames);
    add_row(shown, "encounters",
            {std::format("{:>9}  {:<11}  {}{}-{}\n", index, spoken_duration(encounter.whole), gaze_cells(study, looks),
                         place(study, encounter.recording, encounter.frames.begin), encounter.frames.end),
             with_gaze({{"encounter", index},
                        {"recording", recording_at(study, encounter.recording).name},
                        {"first_frame", encounter.frames.begin + 1},
                        {"last_frame", encounter.frames.end},
                        {"minutes", minutes_of(encounter.whole)}},
                       looks)});
  }
  shown.text += "\nSightings  Frames       Track\n";
  for (const TrackRef ref : study.person(number).tracks) {
    const std::vector<Sighting>& sightings = track_at(study, ref).sightings;
    const int first = sightings.front().frame + 1, last = sightings.back().frame + 1;
    add_row(shown, "tracks",
            {std::format("{:>9}  {:<11}  {}\n", sightings.size(), std::format("{}-{}", first, last),
                         place(study, ref.recording, ref.track)),
             {{"recording", recording_at(study, ref.recording).name},
              {"track", ref.track + 1},
              {"first_frame", first},
              {"last_frame", last},
              {"sightings", sightings.size()}}});
  }
  return shown;
}

Summary list_decisions(const StudyEditor& study) {
  Summary table{"", {{"decisions", Json::array()}}};
  for (const DecisionEntry& decision : study.decisions()) {
    add_row(table, "decisions",
            {std::format("{:>4}  {}  {:<8}  {}\n", decision.number, decision.made,
                         kStandings[static_cast<int>(decision.standing)], decision.description),
             decision_json(decision)});
  }
  if (table.text.empty()) table.text = "There are no decisions yet.\n";
  return table;
}

Summary list_questions(const StudyEditor& study, std::size_t most) {
  Summary table{"", {{"questions", Json::array()}}};
  for (const Question& question : std::span(study.questions()).first(std::min(most, study.questions().size()))) {
    const Summary shown = pictures_of(study, question.shown), other = pictures_of(study, question.shown_other);
    const std::string words = words_of(study, question);
    add_row(table, "questions",
            {std::format("{}  {}\n    Frames{}{}{}\n", question.id, words, shown.text, other.text.empty() ? "" : " and",
                         other.text),
             {{"id", question.id},
              {"kind", kQuestionKinds[static_cast<int>(question.kind)]},
              {"question", words},
              {"person", question.person},
              {"other", question.other ? Json(question.other) : Json()},
              {"chance_of_yes", question.chance_of_yes},
              {"gain", question.gain},
              {"shown", shown.json},
              {"shown_other", other.json}}});
  }
  if (table.text.empty()) table.text = "There is nothing to ask.\n";
  return table;
}

Summary tell_of(const DecisionEntry& decision, const StudyEditor& study) {
  Summary told{std::format("Decision {}. {}\n", decision.number, decision.description), decision_json(decision)};
  told.json["people"] = Json::array();
  if (!decision.persons.empty()) told.text += people_heading(study);
  for (const int number : decision.persons) add_row(told, "people", row_of(study, number));
  return told;
}

}  // namespace egotrack::cli
