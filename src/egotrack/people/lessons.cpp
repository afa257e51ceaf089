#include "egotrack/people/lessons.h"

#include <algorithm>
#include <optional>

#include "egotrack/people/anchors.h"
#include "egotrack/people/likeness.h"

namespace egotrack {
namespace {

constexpr int kNobody = -1;
using Covers = std::vector<Cover>;

// What the user has said of one sighting.
struct Mark {
  int identity = kNobody;
  bool vouched_for = false, misleading = false;
};

// Other models may show that what was one person is two. Holding the two together would merge them on every day, so
// the decision follows the most typical track, and those like it. What the user saw as it is now is never doubted.
Covers without_strangers(Covers covers, std::span<const Analysis> analyses) {
  constexpr double kStrangerSimilarity = 0.3;
  if (std::ranges::all_of(covers, &Cover::unchanged)) return covers;
  std::vector<std::pair<Likeness, Cover>> faces;
  Covers kept;
  for (const Cover& cover : covers) {
    const Analysis& analysis = analyses[cover.track.recording];
    const auto first = analysis.tracks[cover.track.track].sightings.begin() + cover.first;
    Likeness likeness(analysis, cover.track.recording, {.sightings = {first, first + cover.size()}});
    if (likeness.direction().empty()) {
      kept.push_back(cover);
    } else {
      faces.emplace_back(std::move(likeness), cover);
    }
  }
  if (faces.empty()) return kept;

  const auto sort_by_likeness_to = [&](const Likeness& model) {
    std::ranges::stable_sort(faces, std::greater{},
                             [&](const auto& face) { return face_similarity(model, face.first); });
  };
  Likeness pooled = faces.front().first;
  for (const auto& [likeness, cover] : std::span(faces).subspan(1)) pooled.absorb(likeness);
  sort_by_likeness_to(pooled);
  pooled = faces.front().first;
  sort_by_likeness_to(pooled);
  kept.push_back(faces.front().second);
  for (const auto& [likeness, cover] : std::span(faces).subspan(1)) {
    if (face_similarity(pooled, likeness) < kStrangerSimilarity) continue;
    pooled.absorb(likeness);
    kept.push_back(cover);
  }
  return kept;
}

// A track that is mostly marked follows its marks throughout. Otherwise nothing was said of the rest of it.
void spread_marks(std::vector<Mark>& marks) {
  std::vector<int> marked;
  for (int index = 0; index < marks.size(); ++index) {
    if (marks[index].identity != kNobody) marked.push_back(index);
  }
  if (2 * marked.size() < marks.size()) return;
  for (int index = 0, nearest = 0; index < marks.size(); ++index) {
    while (nearest + 1 < marked.size() && marked[nearest + 1] - index < index - marked[nearest]) ++nearest;
    marks[index] = marks[marked[nearest]];
  }
}

// Marks sightings with identities, one decision after another.
class Pupil {
 public:
  Pupil(std::span<const Analysis> analyses, const AnchorIndex& index) : analyses_(analyses), index_(index) {}

  // The decision must attach.
  void learn(const Decision& decision) {
    const Covers person = covers_of(decision.person), part = index_.covers(decision.part);
    switch (decision.kind) {
      case DecisionKind::name:
        name(person, decision);
        break;
      case DecisionKind::role:
        identities_.facts(gather(person)).role = decision.text;
        break;
      case DecisionKind::is_a_person:
        identities_.facts(gather(person)).is_a_person = true;
        break;
      case DecisionKind::not_a_person:
        identities_.facts(part.empty() ? gather(person) : split(person, part)).is_a_person = false;
        for_each_mark(part, [](Mark& mark) { mark.misleading = true; });
        break;
      case DecisionKind::merge:
        merge(gather(person), decision.others);
        break;
      case DecisionKind::refuse:
        refuse(person, covers_of(decision.others.front()));
        break;
      case DecisionKind::split:
        give(split(person, part), decision.others, part);
        break;
      case DecisionKind::belongs:
        merge(gather(person), {&decision.part, 1});
        for_each_mark(part, [](Mark& mark) { mark.vouched_for = true; });
        break;
      case DecisionKind::move_ends:  // These say nothing of who is who.
      case DecisionKind::undo:
        break;
    }
  }

  void conclude(Lessons& lessons) && {
    std::map<int, int> pieces;  // By recording.
    for (auto& [track, marks] : marks_) {
      spread_marks(marks);
      const std::vector<Track>& tracks = analyses_[track.recording].tracks;
      std::map<int, std::vector<int>> frames;  // By identity.
      std::set<int> vouched_for, telling;
      for (int index = 0; const Mark& mark : marks) {
        const int identity = mark.identity == kNobody ? kNobody : identities_.current(mark.identity);
        frames[identity].push_back(tracks[track.track].sightings[index++].frame);
        if (mark.vouched_for) vouched_for.insert(identity);
        if (!mark.misleading) telling.insert(identity);
      }
      const int owner =
          std::ranges::max_element(frames, {}, [](const auto& held) { return held.second.size(); })->first;
      for (auto& [identity, held] : frames) {
        TrackRef piece = track;
        if (identity != owner) {
          piece.track = tracks.size() + pieces[track.recording]++;
          lessons.cuts.push_back({piece, track.track, std::move(held)});
        }
        if (identity != kNobody) lessons.identity_of[piece] = identity;
        if (vouched_for.contains(identity)) lessons.vouched_for.insert(piece);
        if (!telling.contains(identity)) lessons.misleading.insert(piece);
      }
    }
    lessons.identities = std::move(identities_);
  }

 private:
  Covers covers_of(const Side& side) const { return without_strangers(index_.covers(side), analyses_); }

  template <typename Visit>
  void for_each_mark(const Covers& covers, const Visit& visit) {
    for (const Cover& cover : covers) {
      std::vector<Mark>& marks = marks_[cover.track];
      marks.resize(analyses_[cover.track.recording].tracks[cover.track.track].sightings.size());
      std::ranges::for_each(std::span(marks).subspan(cover.first, cover.size()), visit);
    }
  }

  // Those that the sightings are marked with, the commonest first.
  std::vector<int> identities_on(const Covers& covers) {
    std::map<int, int> counts;
    for_each_mark(covers, [&](const Mark& mark) {
      if (mark.identity != kNobody) ++counts[identities_.current(mark.identity)];
    });
    std::vector<int> found;
    found.reserve(counts.size());
    for (const auto& [identity, count] : counts) found.push_back(identity);
    std::ranges::stable_sort(found, std::greater{}, [&](int identity) { return counts[identity]; });
    return found;
  }

  // The user saw the sightings as one person, so they are one from now on, as far as earlier decisions allow.
  int gather(const Covers& covers, std::optional<int> if_unknown = {}) {
    const std::vector<int> known = identities_on(covers);
    const int identity = !known.empty() ? known.front() : if_unknown ? *if_unknown : identities_.add();
    for (const int other : known) {
      if (identities_.may_join(identity, other)) identities_.join(identity, other);
    }
    for_each_mark(covers, [&](Mark& mark) {
      if (mark.identity == kNobody) mark.identity = identity;
    });
    return identity;
  }

  // Returns the part's new identity. All that was known stays with the rest, even if it was anchored on the part.
  int split(const Covers& rest, const Covers& part) {
    const std::vector<int> known = identities_on(part);
    const int remaining = gather(rest, known.empty() ? std::nullopt : std::optional(known.front()));
    const int identity = identities_.add();
    for_each_mark(part, [&](Mark& mark) { mark = {identity}; });
    identities_.keep_apart(remaining, identity);
    return identity;
  }

  void name(const Covers& person, const Decision& decision) {
    int identity = gather(person);
    // Someone who had no name is not the one who has another, though what parted the two has been undone.
    const std::string& known = identities_.facts(identity).name;
    if (!decision.renames && !known.empty() && known != decision.text) identity = split({}, person);
    identities_.facts(identity).name = decision.text;
  }

  void merge(int identity, std::span<const Side> others) {
    for (const Side& other : others) identities_.join(identity, gather(covers_of(other)));
  }

  void give(int identity, std::span<const Side> receivers, const Covers& part) {
    if (receivers.empty()) return;
    const Covers receiver = covers_of(receivers.front());
    if (receiver.empty()) return;
    identities_.join(gather(receiver), identity);
    for_each_mark(part, [](Mark& mark) { mark.vouched_for = mark.misleading = true; });
  }

  void refuse(const Covers& one, const Covers& other) {
    const int a = gather(one), b = gather(other);
    if (identities_.current(a) == identities_.current(b)) {
      split(one, other);  // An earlier decision made them one, and what parted them since has been undone.
    } else {
      identities_.keep_apart(a, b);
    }
  }

  std::span<const Analysis> analyses_;
  const AnchorIndex& index_;
  Identities identities_;
  std::map<TrackRef, std::vector<Mark>> marks_;  // One for each sighting.
};

}  // namespace

Lessons learn_from(std::span<const Decision> decisions, std::span<const Analysis> analyses) {
  const AnchorIndex index(analyses, decisions);
  Lessons lessons{.standings = standings_of(decisions, index)};
  Pupil pupil(analyses, index);
  for (const Decision& decision : decisions) {
    if (lessons.standings[decision.number] == Standing::applied) pupil.learn(decision);
  }
  std::move(pupil).conclude(lessons);
  return lessons;
}

}  // namespace egotrack
