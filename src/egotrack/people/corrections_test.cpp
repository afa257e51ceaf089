#include "egotrack/people/corrections.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "egotrack/bags/made_faces.h"
#include "egotrack/core/errors.h"
#include "egotrack/people/decision_list.h"
#include "egotrack/people/questions.h"

namespace egotrack {
namespace {

using enum DecisionKind;
constexpr int kPhotos = 8;  // Of an event.

// Who is in each event of a day, from left to right.
using Day = std::vector<std::vector<int>>;
const std::vector<Day> kWeek = {{{0, 1}, {0}, {2}, {3, 4}}, {{1}, {0, 5}, {2}, {6}}, {{0}, {3}, {1, 7}}};

// How a study is analysed. Another seed gives each person another face, as other models would.
struct Tracker {
  unsigned seed = 1;
  double box_growth = 1;
  int track_length = kPhotos;
  int missed_photo = -1;                       // Of each event.
  std::map<int, std::pair<int, float>> alike;  // Someone has another's face, with this much noise on top.
};

std::vector<Analysis> analyse(const std::vector<Day>& days, const Tracker& tracker = {}) {
  MadeFaces faces(tracker.seed);
  std::map<int, std::vector<float>> traits;
  const auto face_of = [&](int who) {
    const auto like = tracker.alike.find(who);
    if (like == tracker.alike.end()) return faces.of(who, 0.4F);
    std::vector<float> face = faces.of(like->second.first, 0.4F);
    const std::vector<float>& own = traits.try_emplace(who, faces.of(who, 0)).first->second;
    for (std::size_t i = 0; i < face.size(); ++i) face[i] += like->second.second * own[i];
    normalise(face);
    return face;
  };
  std::vector<Analysis> analyses;
  for (const Day& day : days) {
    Analysis& analysis = analyses.emplace_back();
    analysis.recording.dated = false;
    analysis.observations.resize(day.size() * kPhotos);
    for (int frame = 0; frame < analysis.observations.size(); ++frame)
      analysis.recording.frames.push_back({"", 30.0 * frame});
    for (int event = 0; event < day.size(); ++event) {
      for (const int who : day[event]) {
        const Box box = Box{100.0 * who + 20, 20, 50, 50}.grown(tracker.box_growth);
        for (int photo = 0; photo < kPhotos; ++photo) {
          if (photo % tracker.track_length == 0) analysis.tracks.push_back({event});
          if (photo == tracker.missed_photo) continue;
          std::vector<Detection>& found = analysis.observations[event * kPhotos + photo].faces;
          analysis.tracks.back().sightings.push_back({event * kPhotos + photo, box, 1, found.size()});
          found.push_back({.box = box, .score = 0.9F, .embedding = face_of(who), .quality = 1});
        }
      }
    }
  }
  return analyses;
}

int truth_of(const Sighting& sighting) { return static_cast<int>(sighting.box().centre().x / 100); }

// As `track` does, after `before` if there was one.
Corrections link(std::vector<Analysis> analyses, const Corrections* before = nullptr) {
  Corrections::Stored stored{.analyses = std::move(analyses)};
  std::vector<PastSighting> past;
  if (before) {
    stored.decisions = before->decisions();
    stored.next_number = 100;
    for (const Person& person : before->linking().persons) {
      for (const auto [recording, track] : person.tracks) {
        for (const Sighting& sighting : before->analyses()[recording].tracks[track].sightings) {
          past.push_back({person.number, recording, sighting.frame, sighting.box()});
        }
      }
    }
  }
  const Lessons lessons = learn_from(stored.decisions, stored.analyses);
  stored.linking = link_under(stored.decisions, lessons, stored.analyses, {}, past, stored.next_number);
  return Corrections(std::move(stored));
}

void say(Corrections& study, const Edit& edit) {
  study.apply(edit, [](const Decision&, const Linking&) {});
}

// The person's number for each sighting: its recording, its frame and who it truly is.
using Numbers = std::map<std::tuple<int, int, int>, int>;

Numbers numbers_in(const Corrections& study) {
  Numbers numbers;
  for (const Person& person : study.linking().persons) {
    for (const auto [recording, track] : person.tracks) {
      for (const Sighting& sighting : study.analyses()[recording].tracks[track].sightings) {
        numbers[{recording, sighting.frame, truth_of(sighting)}] = person.number;
      }
    }
  }
  return numbers;
}

std::set<int> numbers_of(const Corrections& study, int who) {
  std::set<int> numbers;
  for (const auto& [sighting, number] : numbers_in(study)) {
    if (std::get<2>(sighting) == who) numbers.insert(number);
  }
  return numbers;
}

int number_of(const Corrections& study, int who) {
  const std::set<int> numbers = numbers_of(study, who);
  EXPECT_EQ(numbers.size(), 1) << who;
  return *numbers.begin();
}

auto everything_in(const Corrections& study) {
  std::vector<std::tuple<int, std::vector<TrackRef>, bool, std::string, std::string, std::vector<MovedEnds>>> persons;
  for (const auto& [number, tracks, thing, name, role, ends] : study.linking().persons) {
    persons.emplace_back(number, tracks, thing, name, role, ends);
  }
  return std::pair(persons, numbers_in(study));
}

Edit any_edit(const Corrections& study, std::mt19937& random) {
  const auto any_of = [&](const auto& values) -> const auto& { return values[random() % values.size()]; };
  const Person& person = any_of(study.linking().persons);
  Edit edit{.kind = any_of(std::vector{name, role, merge, merge, refuse, split, split, not_a_person, is_a_person,
                                       belongs, move_ends}),
            .person = person.number,
            .text = std::to_string(random() % 1000) + "x"};
  if (edit.kind == merge || edit.kind == refuse || (edit.kind == split && random() % 3 == 0)) {
    edit.others = {any_of(study.linking().persons).number};
  }
  if (edit.kind == split || edit.kind == belongs || (edit.kind == not_a_person && random() % 2)) {
    const TrackRef ref = any_of(person.tracks);
    const auto& sightings = study.analyses()[ref.recording].tracks[ref.track].sightings;
    edit.part = random() % 2 ? Part{{ref}} : Part{{}, {{ref, any_of(sightings).frame}, {ref, any_of(sightings).frame}}};
  }
  const int seen =
      std::ranges::find(study.presences(), person.number, &Presence::person)->encounters.front().seen.front();
  edit.frames = {std::max<int>(seen - random() % 4, 0), seen + 1};
  return edit;
}

// Makes `count` edits, drawing again for those that are refused, and tells `check` of each with the numbers before it.
void edit_at_random(Corrections& study, std::mt19937& random, int count, const auto& check) {
  while (study.decisions().size() < count) {
    const Edit edit = any_edit(study, random);
    const Corrections before = study;
    try {
      say(study, edit);
    } catch (const UsageError&) {
      ASSERT_EQ(everything_in(study), everything_in(before));
      continue;
    }
    check(edit, before);
  }
}

TEST(AnyDecisions, ThenTheirUndosInAnyOrderGiveTheStart) {
  const Corrections start = link(analyse(kWeek));
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    Corrections study = start;
    std::vector<int> order(1 + seed % 10);
    edit_at_random(study, random, order.size(), [](const Edit&, const Corrections&) {});
    std::iota(order.begin(), order.end(), 1);
    std::ranges::shuffle(order, random);
    for (const int number : order) say(study, {.kind = undo, .decision = number});
    ASSERT_EQ(everything_in(study), everything_in(start)) << seed;
    ASSERT_EQ(study.decisions().size(), 2 * order.size());
  }
}

TEST(AnyDecision, ChangesWhatItNamesAndNoMoreAndIsUndoneExactly) {
  const Corrections start = link(analyse(kWeek));
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Corrections study = start;
    edit_at_random(study, random, 10, [&](const Edit& edit, const Corrections& before) {
      // The slow and obvious way: relabel the sightings, and compare who is with whom.
      Numbers expected = numbers_in(before);
      for (auto& [sighting, number] : expected) {
        if (edit.kind == merge && number == edit.others.front()) number = edit.person;
      }
      for (const TrackRef ref : before.person(edit.person).tracks) {
        for (const Sighting& sighting : before.analyses()[ref.recording].tracks[ref.track].sightings) {
          const bool chosen = std::ranges::count(edit.part.tracks, ref) ||
                              std::ranges::count(edit.part.sightings, SightingRef{ref, sighting.frame});
          if (!chosen || edit.kind == belongs) continue;
          expected[{ref.recording, sighting.frame, truth_of(sighting)}] =
              edit.others.empty() ? -1 : edit.others.front();
        }
      }
      if (edit.kind == split && edit.others.empty()) {  // The part may be recognised as someone else.
        const int now = numbers_in(study).at(std::ranges::find(expected, -1, &Numbers::value_type::second)->first);
        int whose = -1;
        for (const auto& [sighting, number] : numbers_in(study)) {
          if (number == now && expected[sighting] != -1) whose = expected[sighting];
        }
        ASSERT_NE(whose, edit.person);
        for (auto& [sighting, number] : expected) number = number == -1 ? whose : number;
      }
      std::map<int, int> forth, back;
      for (const auto& [sighting, number] : numbers_in(study)) {
        ASSERT_EQ(forth.emplace(expected[sighting], number).first->second, number) << name_of(edit.kind);
        ASSERT_EQ(back.emplace(number, expected[sighting]).first->second, expected[sighting]) << name_of(edit.kind);
      }
      if (edit.kind == name) {
        EXPECT_EQ(study.person(edit.person).name, edit.text);
      }

      Corrections undone = study;
      say(undone, {.kind = undo});
      ASSERT_EQ(everything_in(undone), everything_in(before)) << name_of(edit.kind);
    });
  }
}

TEST(AnyDecisions, OutlastOtherModelsAndOtherTracks) {
  const Corrections start = link(analyse(kWeek));
  const std::vector<Analysis> again = analyse(kWeek, {.seed = 2, .box_growth = 1.3, .track_length = 4});
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    Corrections study = start;
    edit_at_random(study, random, 6, [](const Edit&, const Corrections&) {});
    const Corrections after = link(again, &study);
    ASSERT_EQ(numbers_in(after), numbers_in(study)) << seed;
    for (const Person& person : study.linking().persons) {
      const Person& now = after.person(person.number);
      ASSERT_EQ(std::tie(now.name, now.role, now.thing, now.moved_ends),
                std::tie(person.name, person.role, person.thing, person.moved_ends))
          << seed;
    }
  }
}

TEST(Decisions, OutlastALostBoxAndAreKeptWhileNoneIsLeft) {
  Corrections study = link(analyse(kWeek));
  say(study, {.kind = name, .person = number_of(study, 6), .text = "Anna"});
  const Corrections one_lost = link(analyse(kWeek, {.missed_photo = 0}), &study);
  EXPECT_EQ(one_lost.person(number_of(one_lost, 6)).name, "Anna");

  std::vector<Day> without = kWeek;
  without[1][3] = {};
  const Corrections gone = link(analyse(without), &study);
  EXPECT_EQ(list_decisions(gone.decisions(), gone.analyses(), gone.linking().persons).at(0).standing,
            Standing::detached);
  const Corrections back = link(analyse(kWeek), &gone);
  EXPECT_EQ(back.person(number_of(back, 6)).name, "Anna");
}

TEST(Decisions, AttachToABodyWhoseFaceIsNoLongerFound) {
  Corrections study = link(analyse({{{0, 1}}}));
  say(study, {.kind = name, .person = number_of(study, 1), .text = "Anna"});
  std::vector<Analysis> bodies = analyse({{{0, 1}}});
  for (Track& track : bodies[0].tracks) {
    for (Sighting& sighting : track.sightings)
      sighting = {.frame = sighting.frame, .body = {sighting.face.left - 10, 10, 70, 300}};
  }
  Corrections after = link(bodies, &study);
  EXPECT_EQ(after.person(number_of(after, 1)).name, "Anna");
  say(after, {.kind = name, .person = number_of(after, 0), .text = "Ben"});
  const Corrections faces_again = link(analyse({{{0, 1}}}), &after);
  EXPECT_EQ(faces_again.person(number_of(faces_again, 0)).name, "Ben");
}

TEST(Decisions, TeachBothLooksOfAMergedPersonToLaterDays) {
  Corrections study = link(analyse({{{0}, {1}}}));
  say(study, {.kind = merge, .person = 1, .others = {2}});
  say(study, {.kind = name, .person = 1, .text = "Anna"});
  const Corrections later = link(analyse({{{0}, {1}}, {{1}, {2}}, {{0}}}), &study);
  EXPECT_EQ(number_of(later, 0), 1);
  EXPECT_EQ(number_of(later, 1), 1);
  EXPECT_EQ(later.person(1).name, "Anna");
  EXPECT_EQ(later.person(number_of(later, 2)).name, "");
}

TEST(Decisions, KeepTwoApartThoughOtherModelsAndAThirdWouldJoinThem) {
  const std::vector<Day> days = {{{0}, {1}}, {{2}}};
  const std::vector<Analysis> alike = analyse(days, {.alike = {{1, {0, 0.5F}}, {2, {0, 0.1F}}}});
  ASSERT_EQ(link(alike).linking().persons.size(), 1);
  const std::vector<std::vector<Edit>> ways = {
      {{.kind = refuse, .person = 1, .others = {2}}},
      {{.kind = name, .person = 1, .text = "Anna"}, {.kind = name, .person = 2, .text = "Hanna"}}};
  for (const std::vector<Edit>& edits : ways) {
    Corrections study = link(analyse({days[0]}));
    for (const Edit& edit : edits) say(study, edit);
    const Corrections after = link(alike, &study);
    EXPECT_NE(number_of(after, 0), number_of(after, 1));
    EXPECT_EQ(number_of(after, 0), number_of(after, 2));
    EXPECT_TRUE(after.linking().suggestions.empty());
  }
}

TEST(Decisions, DoNotHoldTogetherTwoWhomBetterModelsTellApart) {
  const std::vector<Day> days = {{{0}, {0}, {0}, {1}}};
  Corrections study = link(analyse(days, {.alike = {{1, {0, 0.5F}}}}));
  say(study, {.kind = name, .person = number_of(study, 1), .text = "Anna"});
  const Corrections after = link(analyse(days, {.box_growth = 1.2}), &study);
  EXPECT_EQ(after.person(number_of(after, 0)).name, "Anna");
  EXPECT_EQ(after.person(number_of(after, 1)).name, "");
}

TEST(Decisions, UndoingAMergeAfterNamingPartsThemAgain) {
  Corrections study = link(analyse(kWeek));
  const int often = number_of(study, 0), once = number_of(study, 6);
  say(study, {.kind = merge, .person = once, .others = {often}});
  say(study, {.kind = name, .person = often, .text = "Anna"});
  say(study, {.kind = undo, .decision = 1});
  EXPECT_EQ(number_of(study, 6), once);
  EXPECT_EQ(study.person(often).name, "Anna");
  EXPECT_EQ(study.person(once).name, "");
}

TEST(Decisions, LeaveTheNumberAndTheNameWithTheRestHoweverSmall) {
  Corrections study = link(analyse(kWeek));
  const Person person = study.person(number_of(study, 0));
  say(study, {.kind = name, .person = person.number, .text = "Anna"});
  say(study, {.kind = split, .person = person.number, .part = {{person.tracks.begin() + 1, person.tracks.end()}}});
  EXPECT_EQ(study.person(person.number).tracks, std::vector{person.tracks.front()});
  EXPECT_EQ(study.person_called("anna").number, person.number);
}

TEST(Decisions, ThatCannotBeKeptChangeNothing) {
  Corrections study = link(analyse(kWeek));
  const auto before = everything_in(study);
  const auto full_disk = [](const Decision&, const Linking&) { throw Error("No room"); };
  EXPECT_THROW(study.apply({.kind = split, .person = 1, .part = {{}, {{{0, 0}, 3}}}}, full_disk), Error);
  EXPECT_EQ(everything_in(study), before);
  EXPECT_TRUE(study.decisions().empty());
}

TEST(Identity, MakesTracksOnePersonUnlessTheUserSaysOtherwise) {
  std::vector<Analysis> video = analyse({{{0}, {1}, {2}, {3}}, {{4}}});
  for (const int track : {0, 1, 2}) video[0].tracks[track].identity = 7;
  video[1].tracks[0].identity = 7;
  for (Sighting& sighting : video[0].tracks[0].sightings) sighting = {.frame = sighting.frame, .body = sighting.face};
  EXPECT_EQ(keep_tracks_apart(video).persons.size(), 3);
  Corrections study = link(video);
  EXPECT_EQ(study.person(1).tracks, (std::vector<TrackRef>{{0, 0}, {0, 1}, {0, 2}}));
  say(study, {.kind = split, .person = 1, .part = {{{0, 0}}}});
  EXPECT_EQ(study.person(1).tracks, (std::vector<TrackRef>{{0, 1}, {0, 2}}));
}

TEST(MovedEnds, AreHardAndLeaveOutTheSightingsBeyondThem) {
  Corrections study = link(analyse({{{0}, {}, {0}, {}}}));
  const auto frames = [&] {
    std::vector<std::pair<FrameRange, int>> all;
    for (const Encounter& encounter : study.presences()[0].encounters)
      all.emplace_back(encounter.frames, encounter.seen.size());
    return all;
  };
  using Expected = decltype(frames());
  ASSERT_EQ(frames(), (Expected{{{0, 24}, 16}}));
  say(study, {.kind = move_ends, .person = 1, .frames = {2, 12}});
  EXPECT_EQ(frames(), (Expected{{{2, 12}, 6}}));
  EXPECT_EQ(study.presences()[0].encounters[0].whole.seconds(), 300);
  say(study, {.kind = move_ends, .person = 1, .frames = {2, 30}});
  EXPECT_EQ(frames(), (Expected{{{2, 30}, 14}}));
  EXPECT_THROW(say(study, {.kind = move_ends, .person = 1, .frames = {9, 12}}), UsageError);
  EXPECT_THROW(say(study, {.kind = move_ends, .person = 1, .frames = {2, 33}}), UsageError);
}

TEST(Questions, FindTwoWhoWereMergedAndOneWhoWasSplitAndThenRunOut) {
  // 0 and 1 look alike and are joined. 3 is 2 in another light, and is not.
  const std::vector<Day> days = {{{0}, {1}, {2}, {4}}, {{1}, {0}, {3}, {4}}, {{0}, {1}, {0}, {4}}};
  Corrections study = link(analyse(days, {.alike = {{1, {0, 1.5F}}, {3, {2, 2.3F}}}}));
  ASSERT_EQ(number_of(study, 0), number_of(study, 1));
  ASSERT_NE(number_of(study, 2), number_of(study, 3));
  const auto who_is = [&](const std::vector<SightingRef>& shown) {
    const int who = truth_of(study.analyses()[shown[0].track.recording].tracks[shown[0].track.track].sightings[0]);
    return who == 3 ? 2 : who;
  };
  for (int asked = 0; !find_questions(study).empty(); ++asked) {
    ASSERT_LT(asked, 15);
    const Question question = find_questions(study).front();
    say(study,
        edit_for(question, question.shown_other.empty() || who_is(question.shown) == who_is(question.shown_other)));
    if (asked < 1) continue;
    ASSERT_NE(number_of(study, 0), number_of(study, 1));
    ASSERT_EQ(number_of(study, 2), number_of(study, 3));
  }
  EXPECT_EQ(study.linking().persons.size(), 4);
}

}  // namespace
}  // namespace egotrack
