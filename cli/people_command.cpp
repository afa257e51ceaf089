#include <strings.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <memory>
#include <optional>

#include "command.h"
#include "egotrack/jobs/erase.h"
#include "egotrack/output/wording.h"
#include "people_listing.h"

namespace egotrack::cli {
namespace {

struct Request {
  std::filesystem::path study;
  std::string action = "list";
  std::optional<std::string> first, second;  // Not in `more`, where CLI11 would take a name in brackets for a list.
  std::vector<std::string> more;
  std::vector<std::string> tracks, frames;
  std::optional<std::string> to;
  bool keep_no_face = false;

  int words() const { return first.has_value() + second.has_value() + static_cast<int>(more.size()); }
};

bool is_word(const std::string& text, const char* word) { return ::strcasecmp(text.c_str(), word) == 0; }

int number_in(const std::string& text, const char* what) {
  int number = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr == end && number > 0) return number;
  throw UsageError(std::format("{} is a whole number from 1, and '{}' is not.", what, text));
}

Edit edit_of(DecisionKind kind, const Request& request, const StudyEditor& study) {
  Edit edit{.kind = kind, .person = study.person_called(*request.first)};
  edit.part = part_named(study.person(edit.person), study.analyses(), request.tracks, request.frames);
  if (request.to) edit.others = {study.person_called(*request.to)};
  if (kind == DecisionKind::name || kind == DecisionKind::role) {
    edit.text = *request.second;
  } else if (kind == DecisionKind::move_ends) {
    edit.encounter = number_in(*request.second, "An encounter") - 1;
    edit.frames = {number_in(request.more[0], "A frame") - 1, number_in(request.more[1], "A frame")};
  } else if (request.second) {
    edit.others = {study.person_called(*request.second)};
    for (const std::string& other : request.more) edit.others.push_back(study.person_called(other));
  } else if (kind == DecisionKind::split && edit.part.empty()) {
    throw UsageError("Say what to split off, with --tracks or --frames.");
  }
  return edit;
}

using Run = std::function<Summary(const Request&)>;

Run deciding(const std::function<DecisionEntry(const Request&, StudyEditor&)>& decide) {
  return [decide](const Request& request) {
    StudyEditor study(request.study, StudyEditor::Locking::throughout);
    const DecisionEntry decision = decide(request, study);
    try {
      study.write_outputs();
    } catch (const Error& error) {
      throw Error(std::format("Decision {} is kept, but {} Then bring the tables up to date with: egotrack track -o {}",
                              decision.number, error.what(), request.study.string()));
    }
    return tell_of(decision, study);
  };
}

Run editing(DecisionKind kind) {
  return deciding(
      [kind](const Request& request, StudyEditor& study) { return study.apply(edit_of(kind, request, study)); });
}

Summary list(const Request& request) { return list_people(StudyEditor(request.study)); }
Summary decisions(const Request& request) { return list_decisions(StudyEditor(request.study)); }

Summary show(const Request& request) {
  const StudyEditor study(request.study);
  return show_person(study, study.person_called(*request.first));
}

Summary questions(const Request& request) {
  const int most = number_in(request.first.value_or("10"), "The number of questions");
  return list_questions(StudyEditor(request.study), most);
}

Summary forget_person(const Request& request) {
  const ForgetSummary done = forget(request.study, *request.first, !request.keep_no_face);
  const char* kept = done.keeps_face
                         ? "the boxes where they were, and one mean embedding of their face for later recordings"
                         : "only the boxes where they were. In later recordings they will appear as someone new";
  return {std::format("Removed person {}, with {}.\nKept, so that they stay gone: {}.\n", done.person,
                      counted(done.sightings, "sighting"), kept),
          {{"person", done.person}, {"sightings", done.sightings}, {"keeps_face", done.keeps_face}}};
}

DecisionEntry undo(const Request& request, StudyEditor& study) {
  return study.apply(
      {.kind = DecisionKind::undo, .decision = request.first ? number_in(*request.first, "A decision") : 0});
}

DecisionEntry answer(const Request& request, StudyEditor& study) {
  const bool yes = is_word(*request.second, "yes");
  if (!yes && !is_word(*request.second, "no"))
    throw UsageError(std::format("Answer yes or no, not '{}'.", *request.second));
  return study.answer(*request.first, yes);
}

struct Action {
  const char *name, *usage, *help;
  int fewest_words, most_words;
  Run run;

  bool takes(std::string_view option) const { return std::string_view(usage).find(option) != std::string_view::npos; }
};

const std::vector<Action>& actions() {
  constexpr int kAny = std::numeric_limits<int>::max();
  static const std::vector<Action> all = {
      {"list", "", "Everyone, with their time (the default)", 0, 0, list},
      {"show", "PERSON", "Their encounters and tracks", 1, 1, show},
      {"name", "PERSON NAME", "Name them. An empty name takes it away", 2, 2, editing(DecisionKind::name)},
      {"role", "PERSON ROLE", "mirror and screen are not company. Any other word is yours", 2, 2,
       editing(DecisionKind::role)},
      {"merge", "PERSON OTHER...", "They are one person", 2, kAny, editing(DecisionKind::merge)},
      {"refuse", "PERSON OTHER", "They are two, and are never to be merged", 2, 2, editing(DecisionKind::refuse)},
      {"split", "PERSON --tracks|--frames LIST [--to OTHER]", "That part is someone else", 1, 1,
       editing(DecisionKind::split)},
      {"not-person", "PERSON [--tracks|--frames LIST]", "It is a thing, or that part is", 1, 1,
       editing(DecisionKind::not_a_person)},
      {"is-person", "PERSON", "What was taken for a thing is a person", 1, 1, editing(DecisionKind::is_a_person)},
      {"ends", "PERSON ENCOUNTER FIRST LAST", "The encounter covers these frames", 4, 4,
       editing(DecisionKind::move_ends)},
      {"questions", "[COUNT]", "What is most worth checking", 0, 1, questions},
      {"answer", "QUESTION yes|no", "Answer one", 2, 2, deciding(answer)},
      {"decisions", "", "All that has been decided", 0, 0, decisions},
      {"undo", "[DECISION]", "Take back the latest decision, or that one", 0, 1, deciding(undo)},
      {"forget", "PERSON [--keep-no-face]", "Erase them from every file of the study, for good", 1, 1, forget_person},
  };
  return all;
}

Summary run(const Request& request) {
  const auto action =
      std::ranges::find_if(actions(), [&](const Action& one) { return is_word(request.action, one.name); });
  if (action == actions().end()) {
    throw UsageError(std::format("There is no action '{}'. See egotrack people --help.", request.action));
  }
  const bool fits = action->fewest_words <= request.words() && request.words() <= action->most_words &&
                    (action->takes("--tracks") || (request.tracks.empty() && request.frames.empty())) &&
                    (action->takes("--to") || !request.to) &&
                    (action->takes("--keep-no-face") || !request.keep_no_face);
  if (fits) return action->run(request);
  throw UsageError(
      std::format("Write it as: egotrack people STUDY {} {}{}", action->name, action->usage,
                  request.words() > action->most_words ? " (with quotes round a name that has spaces)" : ""));
}

std::string footer() {
  std::string text = "Actions, where a person is a number or a name:\n";
  for (const Action& action : actions()) {
    text += std::format("{}{}{}: {}\n", action.name, *action.usage ? " " : "", action.usage, action.help);
  }
  return text + "\nExample: egotrack people study name 3 Anna";
}

}  // namespace

void add_people(CLI::App& app) {
  const auto request = std::make_shared<Request>();
  CLI::App& command = add_command(app, "people", "List a study's people, and name and correct them",
                                  [request](const Progress&) { return run(*request); });
  command.add_option("study", request->study, "The study's folder")->required()->type_name("STUDY");
  command.add_option("action", request->action, "One of those below, followed by its words")->type_name("ACTION");
  command.add_option_function<std::string>("first", [request](const std::string& word) { request->first = word; })
      ->group("");
  command.add_option_function<std::string>("second", [request](const std::string& word) { request->second = word; })
      ->group("");
  command.add_option("more", request->more)->group("");
  command.add_option("--tracks", request->tracks, "Tracks of the person, such as monday:3,5")->type_name("LIST");
  command.add_option("--frames", request->frames, "Their sightings in these frames, such as monday:40-52")
      ->type_name("LIST");
  command.add_option("--to", request->to, "Who gets what is split off (default: a new person)")->type_name("PERSON");
  command.add_flag("--keep-no-face", request->keep_no_face, "Keep nothing by which to know a forgotten person later");
  command.footer(footer());
}

}  // namespace egotrack::cli
