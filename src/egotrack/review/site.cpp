#include "egotrack/review/site.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "egotrack/output/check.h"
#include "egotrack/output/report_parts.h"
#include "egotrack/output/shown_photos.h"
#include "egotrack/review/page/review_script.h"
#include "egotrack/review/page/review_style.h"

namespace egotrack::review {
namespace {

using report::Json;

constexpr int kListedQuestions = 200;

struct Path {
  std::string_view name;
  std::vector<std::size_t> numbers;
};

// One that is not a word and whole numbers gets no name.
Path parsed(std::string_view text) {
  Path path{text.substr(0, text.find('/'))};
  const char* const end = text.data() + text.size();
  for (const char* next = text.data() + path.name.size(); next != end;) {
    const auto [after, error] = std::from_chars(next + 1, end, path.numbers.emplace_back());
    if (*next != '/' || error != std::errc{}) return {};
    next = after;
  }
  return path;
}

Reply json(const Json& resource) { return Reply::json(report::text_of(resource)); }
Reply jpeg(std::string bytes) { return bytes.empty() ? Reply::missing() : Reply{"image/jpeg", std::move(bytes)}; }

// A video has pictures of few sightings, so the nearest of the same track stands in.
Json side_of(const Album& album, const std::vector<SightingRef>& sightings) {
  Json side = {{"faces", Json::array()}, {"sighting", nullptr}};
  if (sightings.empty()) return side;
  side["sighting"] = {sightings[0].track.recording, sightings[0].track.track, sightings[0].frame};
  for (const auto& [track, frame] : sightings) {
    if (album.faces(track).empty()) continue;
    const int nearest = std::ranges::min(album.faces(track), {}, [&](int kept) { return std::abs(kept - frame); });
    const Json path = report::path_of({track, nearest});
    if (std::ranges::count(side["faces"], path) == 0) side["faces"].push_back(path);
  }
  return side;
}

Json question_entry(const Album& album, const Question& question) {
  const char* kind = question.kind == QuestionKind::same_person ? "same_person"
                     : question.kind == QuestionKind::belongs   ? "belongs"
                                                                : "is_a_person";
  return {{"id", question.id},
          {"kind", kind},
          {"person", question.person},
          {"other", question.other},
          {"sides", Json::array({side_of(album, question.shown), side_of(album, question.shown_other)})}};
}

Json decision_entry(const DecisionEntry& decision) {
  const char* standing = decision.standing == Standing::applied  ? "applied"
                         : decision.standing == Standing::undone ? "undone"
                                                                 : "detached";
  return {{"number", decision.number},
          {"made", decision.made},
          {"description", decision.description},
          {"standing", standing},
          {"persons", decision.persons}};
}

// The frames to show around one that is being coded, as one frame seldom tells a companion from a passer-by.
Json with_neighbours(const Findings& findings, FrameRef where) {
  constexpr double kApartS = 3;
  const auto& observations = findings.analysis(where.recording).observations;
  const double interval_s = findings.timeline(where.recording).usual_interval_s().value_or(kApartS);
  const int step = std::max<int>(std::lround(kApartS / interval_s), 1);
  Json neighbours = Json::array();
  for (const int steps : {-2, -1, 1, 2}) {
    const int frame = where.frame + steps * step;
    const bool shown = frame >= 0 && frame < observations.size() && can_be_shown(observations[frame]);
    neighbours.push_back(shown ? Json(frame) : Json());
  }
  return {{"recording", where.recording}, {"frame", where.frame}, {"neighbours", neighbours}};
}

}  // namespace

Page review_page() { return {kReviewScript, kReviewStyle, "img-src 'self' data:; connect-src 'self'"}; }

Site::Site(Results results, std::vector<Question> questions, std::int64_t revision, FullFrame full_frame)
    : results_(std::move(results)),
      questions_(std::move(questions)),
      revision_(revision),
      full_frame_(std::move(full_frame)),
      findings_(results_),
      album_(findings_) {}

Reply Site::get(std::string_view path) const {
  if (path == "contents") return Reply::json(contents());
  if (path == "revision") return json(revision_);
  if (path == "check") return Reply::json(check());

  const auto [name, numbers] = parsed(path);
  if (numbers.size() < 2 || numbers[0] >= findings_.recordings()) return Reply::missing();
  const int recording = numbers[0];
  const Analysis& analysis = findings_.analysis(recording);
  const bool names_a_track = numbers[1] < analysis.tracks.size();
  const bool ends_in_a_frame = numbers.back() < analysis.observations.size();
  const TrackRef track{recording, static_cast<int>(numbers[1])};
  if (numbers.size() == 2 && name == "strip" && names_a_track) return json(report::strip(findings_, album_, track));
  if (numbers.size() == 3 && name == "face" && names_a_track && ends_in_a_frame) return face(track, numbers[2]);
  return numbers.size() == 2 && ends_in_a_frame ? of_frame(name, recording, numbers[1]) : Reply::missing();
}

Reply Site::of_frame(std::string_view name, int recording, int frame) const {
  if (name == "frame") return json(report::frame_view(findings_, recording, frame));
  if ((name != "photo" && name != "full") || !can_be_shown(findings_.analysis(recording).observations[frame])) {
    return Reply::missing();
  }
  std::string large = name == "full" ? full_frame_(recording, frame) : "";
  return jpeg(large.empty() ? results_.pictures.photo(recording, frame) : std::move(large));
}

Reply Site::face(TrackRef track, int frame) const {
  if (!can_be_shown(findings_.analysis(track.recording).observations[frame])) return Reply::missing();
  return jpeg(results_.pictures.face(track, frame));
}

std::string Site::contents() const {
  Json contents = report::contents(findings_, album_);
  contents["revision"] = revision_;
  contents["open_questions"] = questions_.size();
  Json& questions = contents["questions"] = Json::array();
  for (const Question& question : questions_ | std::views::take(kListedQuestions)) {
    questions.push_back(question_entry(album_, question));
  }
  Json& decisions = contents["decisions"] = Json::array();
  for (const DecisionEntry& decision : results_.decisions | std::views::reverse) {
    if (decision.kind != DecisionKind::undo) decisions.push_back(decision_entry(decision));
  }
  return report::text_of(contents);
}

// It says nothing of what was found.
std::string Site::check() const {
  const Check check = check_of(findings_);
  return report::text_of({{"revision", revision_},
                          {"coded", check.company.size() + check.cannot_tell + check.waiting},
                          {"next", check.next ? with_neighbours(findings_, *check.next) : Json()},
                          {"last", check.last ? with_neighbours(findings_, *check.last) : Json()}});
}

}  // namespace egotrack::review
