#include "egotrack/people/questions.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "egotrack/bags/mean_face.h"
#include "egotrack/people/doubts.h"
#include "egotrack/people/nearest.h"

namespace egotrack {
namespace {

constexpr double kLeastGain = 0.05;  // Sightings. Less is not worth a keystroke.
constexpr int kShown = 4;

// The clearest of each quarter of the sightings, so that what is shown is a fair sample of what is asked about.
std::vector<SightingRef> shown_of(std::span<const TrackRef> tracks, std::span<const Analysis> analyses) {
  const int total = count_sightings(tracks, analyses), count = std::min(total, kShown);
  std::vector<SightingRef> shown(count);
  std::vector<double> clearest(count, -1);
  for (std::int64_t index = 0; const TrackRef ref : tracks) {
    const Analysis& analysis = analyses[ref.recording];
    for (const Sighting& sighting : analysis.tracks[ref.track].sightings) {
      const Observation& observation = analysis.observations[sighting.frame];
      const Detection* found = sighting.detection        ? &observation.faces[*sighting.detection]
                               : sighting.body_detection ? &observation.bodies[*sighting.body_detection]
                                                         : nullptr;
      const double clarity = found ? sighting.detection.has_value() + found->score * (1 + found->quality) / 2 : 0;
      const int slot = index++ * count / total;
      if (clarity > clearest[slot]) clearest[slot] = clarity, shown[slot] = {ref, sighting.frame};
    }
  }
  return shown;
}

// Clutter scores poorly, but so does a person in poor light.
double chance_of_a_person(const Person& person, std::span<const Analysis> analyses) {
  constexpr double kIfFlagged = 0.1, kIfSure = 0.998, kIfPoor = 0.4, kPoorScore = 0.64, kWidth = 0.02;
  if (person.thing) return kIfFlagged;
  double sum = 0, count = 0;
  for (const auto [recording, track] : person.tracks) {
    const Analysis& analysis = analyses[recording];
    for (const Detection* face : detections_of(analysis.tracks[track].sightings, analysis.observations)) {
      sum += face->score, ++count;
    }
    // Clutter that passes for a face has no body under it.
    if (std::ranges::any_of(analysis.tracks[track].sightings,
                            [](const Sighting& seen) { return seen.body_detection.has_value(); }))
      return kIfSure;
  }
  return count == 0 ? kIfSure : std::lerp(kIfPoor, kIfSure, logistic((sum / count - kPoorScore) / kWidth));
}

class Examiner {
 public:
  explicit Examiner(const Corrections& study) : study_(study), analyses_(study.analyses()) {
    for (const Person& person : study.linking().persons) {
      ask_if_a_person(person);
      if (person.thing) continue;
      for (const std::vector<TrackRef>& tracks : looks_among(person.tracks, analyses_)) {
        PersonLook look = look_of(tracks, analyses_);
        if (look.likeness.direction().empty()) continue;
        looks_.push_back(std::move(look));
        owners_.push_back(&person);
      }
    }
    ask_about_pairs();
    ask_about_parts();
  }

  std::vector<Question> questions() && {
    std::ranges::stable_sort(questions_, std::greater{}, &Question::gain);
    return std::move(questions_);
  }

 private:
  // Those that the user's decisions know the person by.
  std::set<int> identities_of(const Person& person) const {
    std::set<int> identities;
    for (const TrackRef track : person.tracks) {
      const auto taught = study_.lessons().identity_of.find(track);
      if (taught != study_.lessons().identity_of.end()) identities.insert(taught->second);
    }
    return identities;
  }

  bool told_apart(const Person& a, const Person& b) const {
    const std::set<int> others = identities_of(b);
    return std::ranges::any_of(identities_of(a), [&](int one) {
      return std::ranges::any_of(others, [&](int other) { return !study_.lessons().identities.may_join(one, other); });
    });
  }

  bool seen_together(const Person& a, const Person& b) const {
    return std::ranges::any_of(a.tracks, [&](TrackRef ours) {
      const std::vector<Track>& tracks = analyses_[ours.recording].tracks;
      return std::ranges::any_of(
          std::ranges::equal_range(b.tracks, ours.recording, {}, &TrackRef::recording),
          [&](TrackRef theirs) { return share_a_frame(tracks[ours.track], tracks[theirs.track]); });
    });
  }

  void ask_if_a_person(const Person& person) {
    const auto is_settled = [&](int identity) {
      return study_.lessons().identities.facts(identity).is_a_person.has_value();
    };
    if (std::ranges::any_of(identities_of(person), is_settled) || !person.name.empty() || !person.role.empty()) return;
    const double chance = chance_of_a_person(person, analyses_);
    const double gain = (person.thing ? chance : 1 - chance) * count_sightings(person.tracks, analyses_);
    if (gain < kLeastGain) return;
    questions_.push_back({.id = std::format("person-{}", person.number),
                          .kind = QuestionKind::is_a_person,
                          .person = person.number,
                          .shown = shown_of(person.tracks, analyses_),
                          .chance_of_yes = chance,
                          .gain = gain});
  }

  // The highest for any two of their looks, by pairs of persons.
  std::map<std::pair<const Person*, const Person*>, double> chances_of_pairs() const {
    constexpr int kCandidates = 8;
    constexpr double kLeastCosine = 0.2, kIfNamedAlike = 0.9;
    std::vector<std::span<const float>> directions;
    directions.reserve(looks_.size());
    for (const PersonLook& look : looks_) directions.push_back(look.likeness.direction());
    std::map<std::pair<const Person*, const Person*>, double> chances;
    for (const auto& [a, b] : nearest_pairs(directions, kCandidates, kLeastCosine)) {
      if (owners_[a] == owners_[b]) continue;
      double& chance = chances[{owners_[a], owners_[b]}];
      chance = std::max(chance, chance_of_one(face_similarity(looks_[a].likeness, looks_[b].likeness)));
    }
    std::map<std::string, const Person*> first_called;
    for (const Person& person : study_.linking().persons) {
      if (person.name.empty() || person.thing) continue;
      const auto [first, is_first] = first_called.emplace(person.name, &person);
      if (!is_first) chances[{first->second, &person}] = kIfNamedAlike;
    }
    return chances;
  }

  void ask_about_pairs() {
    // Two in one photo are two, unless one of them has a track that is wrong.
    constexpr double kIfSeenTogether = 0.05;
    for (auto [pair, chance] : chances_of_pairs()) {
      const auto &a = *pair.first, &b = *pair.second;
      const int smaller = std::min(count_sightings(a.tracks, analyses_), count_sightings(b.tracks, analyses_));
      if (chance * smaller < kLeastGain || told_apart(a, b)) continue;
      if (seen_together(a, b)) chance *= kIfSeenTogether;
      if (chance * smaller < kLeastGain) continue;
      questions_.push_back({.id = std::format("same-{}-{}", a.number, b.number),
                            .kind = QuestionKind::same_person,
                            .person = a.number,
                            .other = b.number,
                            .shown = shown_of(a.tracks, analyses_),
                            .shown_other = shown_of(b.tracks, analyses_),
                            .chance_of_yes = chance,
                            .gain = chance * smaller});
    }
  }

  // One part of a look at a time, as the answer changes what is doubtful in the rest.
  void ask_about_parts() {
    for (std::size_t index = 0; index < looks_.size(); ++index) {
      const std::optional<Doubt> doubt = most_doubtful_part(looks_[index], analyses_, study_.lessons().vouched_for);
      if (!doubt || doubt->gain < kLeastGain) continue;
      std::vector<TrackRef> rest;
      std::ranges::set_difference(looks_[index].tracks, doubt->tracks, std::back_inserter(rest));
      const std::string_view bytes(reinterpret_cast<const char*>(doubt->tracks.data()),
                                   std::span(doubt->tracks).size_bytes());
      const int person = owners_[index]->number;
      questions_.push_back({.id = std::format("part-{}-{:04x}", person, std::hash<std::string_view>()(bytes) & 0xFFFF),
                            .kind = QuestionKind::belongs,
                            .person = person,
                            .part = {doubt->tracks},
                            .shown = shown_of(rest, analyses_),
                            .shown_other = shown_of(doubt->tracks, analyses_),
                            .chance_of_yes = doubt->chance_of_belonging,
                            .gain = doubt->gain});
    }
  }

  const Corrections& study_;
  std::span<const Analysis> analyses_;
  std::vector<PersonLook> looks_;
  std::vector<const Person*> owners_;  // One for each look.
  std::vector<Question> questions_;
};

}  // namespace

std::vector<Question> find_questions(const Corrections& study) { return Examiner(study).questions(); }

Edit edit_for(const Question& question, bool yes) {
  if (question.kind == QuestionKind::same_person) {
    return {.kind = yes ? DecisionKind::merge : DecisionKind::refuse,
            .person = question.person,
            .others = {question.other}};
  }
  if (question.kind == QuestionKind::belongs) {
    return {
        .kind = yes ? DecisionKind::belongs : DecisionKind::split, .person = question.person, .part = question.part};
  }
  return {.kind = yes ? DecisionKind::is_a_person : DecisionKind::not_a_person, .person = question.person};
}

}  // namespace egotrack
