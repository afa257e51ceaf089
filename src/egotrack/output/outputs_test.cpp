#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sstream>

#include "egotrack/output/check.h"
#include "egotrack/output/facing.h"
#include "egotrack/output/report.h"
#include "egotrack/output/report_parts.h"
#include "egotrack/output/shown_photos.h"
#include "egotrack/output/tables.h"

namespace egotrack {
namespace {

constexpr double kMidnightS = 1741046400;  // As 2025-03-04 begins.

// A study that is made up by the test, and read back as text.
class Outputs : public testing::Test {
 protected:
  Analysis& add_recording(int photos, double start_s, TimeSource source = TimeSource::exif) {
    Analysis& analysis = analyses.emplace_back(Analysis{.recording = {.name = "day"}, .events = {{0, photos}}});
    for (int frame = 0; frame < photos; ++frame) {
      analysis.recording.frames.push_back({std::to_string(frame) + ".jpg", start_s + 30 * frame, source});
      analysis.observations.push_back({.width = 400, .height = 100, .faces = {{}}});
    }
    return analysis;
  }

  // To the last recording.
  Track& add_track(int person, FrameRange frames, int event = 0) {
    auto& tracks = analyses.back().tracks;
    persons.resize(std::max<int>(persons.size(), person));
    persons[person - 1].number = person;
    persons[person - 1].tracks.push_back({static_cast<int>(analyses.size()) - 1, static_cast<int>(tracks.size())});
    Track& track = tracks.emplace_back(Track{.event = event, .confidence = 0.75F});
    for (int frame = frames.begin; frame < frames.end; ++frame) {
      track.sightings.push_back({frame, {10, 20, 50, 50}, 0.5F, 0});
    }
    return track;
  }

  // As a study of photos does: every face, and the shown photos.
  KeptPictures kept(int recording) const {
    KeptPictures kept{.photos = shown_photos(analyses[recording])};
    for (const Track& track : analyses[recording].tracks) {
      std::ranges::transform(track.sightings, std::back_inserter(kept.faces.emplace_back()), &Sighting::frame);
    }
    return kept;
  }

  Results results() const {
    return {.analyses = analyses,
            .persons = persons,
            .suggestions = suggestions,
            .codings = codings,
            .pictures = {.kept = [this](int recording) { return kept(recording); },
                         .face = [](TrackRef, int) { return "face"; },
                         .photo = [](int, int) { return "photo"; }}};
  }

  std::string written(const std::function<void(const Findings&, std::ostream&)>& write) const {
    std::ostringstream out;
    write(Findings(results()), out);
    return out.str();
  }

  std::string rows(const Table& table) const {
    const std::string text = written(std::bind_front(write_table, table));
    return text.substr(text.find('\n') + 1);
  }

  int count_in_report(std::string_view text) const {
    const std::string page = written(write_report);
    int count = 0;
    for (auto at = page.find(text); at != std::string::npos; at = page.find(text, at + 1)) ++count;
    return count;
  }

  // What the report holds under a path.
  report::Json resource(const std::string& path = "contents") const {
    const std::string page = written(write_report), opening = "id=\"" + path + "\">";
    const auto begin = page.find(opening) + opening.size();
    return report::Json::parse(page.substr(begin, page.find('<', begin) - begin));
  }

  Check check() const { return check_of(Findings(results())); }

  // Codes the next frames of the check.
  void code(int frames, Code (*seen)(FrameRef)) {
    for (std::int64_t first_id = codings.size() * 10000; codings.size() < analyses.size(); first_id += 10000) {
      auto& ids = codings.emplace_back().frame_ids;
      ids.resize(analyses[codings.size() - 1].observations.size());
      std::iota(ids.begin(), ids.end(), first_id);
    }
    for (int count = 0; count < frames; ++count) {
      const FrameRef next = *check().next;
      codings[next.recording].codes[next.frame] = seen(next);
    }
  }

  std::vector<Coding> codings;
  std::vector<Analysis> analyses;
  std::vector<Person> persons;
  std::vector<Suggestion> suggestions;
};

constexpr std::string_view kFaceAddress = "data:image/jpeg;base64,ZmFjZQ==<";

TEST_F(Outputs, AnEncounterCrossesEventsAndMidnight) {
  Analysis& night = add_recording(10, kMidnightS - 120);
  night.events = {{0, 5}, {5, 10}};
  night.observations[4].condition = Condition::unusable;
  add_track(1, {1, 4});
  add_track(1, {6, 9}, 1);
  EXPECT_EQ(
      rows(encounters_table()),
      R"(1,companion,1,"day","1.jpg","8.jpg",2025-03-03,23:58:30,2025-03-04,00:02:30,4.000,3.000,3.500,8,6,2,9,NA,NA)"
      ",NA,NA,NA\n");
  EXPECT_EQ(rows(people_table()),
            "1,companion,2,\"2025-03-03;2025-03-04\",\"day\",1,4.000,3.000,6,0,\"\",NA,NA,NA,NA,NA\n");
}

TEST_F(Outputs, AThingIsListedAndShownButCountsAsNobody) {
  add_recording(6, kMidnightS);
  add_track(1, {0, 6});
  persons[0].thing = true;
  EXPECT_TRUE(rows(people_table()).starts_with("1,thing,"));
  EXPECT_TRUE(rows(events_table()).ends_with(",0,0,\"\",3.000,1,6,0,NA,NA\n"));
  const report::Json contents = resource();
  EXPECT_EQ(contents["people"][0]["label"], "Thing 1");
  EXPECT_EQ(count_in_report(kFaceAddress), 6);
  EXPECT_EQ(contents["recordings"][0]["events"][0]["remark"], "Nobody seen");
  EXPECT_TRUE(contents["days"][0]["lanes"].empty());
}

TEST_F(Outputs, AnUndatedRecordingShowsNoDate) {
  add_recording(6, 3600, TimeSource::name).recording.dated = false;
  add_track(1, {0, 6});
  EXPECT_EQ(rows(people_table()), "1,companion,NA,NA,\"day\",1,3.000,3.000,6,0,\"\",NA,NA,NA,NA,NA\n");
  EXPECT_NE(rows(events_table()).find("NA,01:00:00,NA,01:03:00,name"), std::string::npos);
  EXPECT_EQ(count_in_report("1970-"), 0);
}

TEST_F(Outputs, UnknownTimeIsNotZeroAndIsCountedBesideATotal) {
  add_recording(6, 0, TimeSource::none);
  add_track(1, {0, 6});
  EXPECT_EQ(rows(people_table()), "1,companion,NA,NA,\"day\",1,NA,NA,6,6,\"\",NA,NA,NA,NA,NA\n");
  EXPECT_EQ(rows(events_table()),
            "\"day\",1,\"0.jpg\",\"5.jpg\",NA,NA,NA,NA,none,NA,NA,6,0,0,1,0,\"1\",NA,1,6,0,NA,NA\n");

  add_recording(4, kMidnightS);
  add_track(1, {0, 4});
  EXPECT_EQ(rows(people_table()), "1,companion,NA,\"2025-03-04\",\"day;day\",2,2.000,2.000,10,6,\"\",NA,NA,NA,NA,NA\n");
  EXPECT_GT(count_in_report("at least 2 min"), 0);
}

TEST_F(Outputs, AnEventWithoutAUsablePhotoDoesNotSayThatNobodyWasSeen) {
  Analysis& day = add_recording(4, kMidnightS);
  day.events = {{0, 2}, {2, 4}};
  day.observations[0].condition = Condition::unusable;
  day.observations[1] = {.condition = Condition::damaged, .damage = "cut short"};
  EXPECT_NE(rows(events_table()).find(",1.000,0.000,2,1,1,NA,NA,NA,NA,1,2,"), std::string::npos);
  EXPECT_TRUE(rows(events_table()).ends_with(",1.000,1.000,2,0,0,0,0,\"\",1.000,3,4,0,NA,NA\n"));
  EXPECT_EQ(resource()["recordings"][0]["events"][0]["remark"], "No usable photo: who was there is unknown");
  EXPECT_EQ(count_in_report("cut short"), 1);
  EXPECT_EQ(shown_photos(day), (std::vector{0, 2, 3}));
  day.events = {{0, 4}};
  EXPECT_EQ(shown_photos(day), (std::vector{2, 3}));
}

TEST_F(Outputs, UsableTimeDividesByCompany) {
  add_recording(20, kMidnightS).observations[19].condition = Condition::unusable;
  add_track(1, {0, 8});
  add_track(2, {5, 10});
  add_track(3, {9, 11});
  const Results all = results();
  const TimeUse use = Findings(all).time_use();
  EXPECT_EQ(use.group.timed_s, 90);
  EXPECT_EQ(use.one_companion.timed_s, 210);
  EXPECT_EQ(use.passers_by.timed_s, 30);
  EXPECT_EQ(use.nobody_seen.timed_s, 240);
  EXPECT_EQ(use.usable.timed_s, 570);
}

TEST_F(Outputs, SightingsCarrySizeFacingAndHowTheyWereFound) {
  Analysis& day = add_recording(2, kMidnightS);
  day.observations[0].faces[0].landmarks = {{{20, 30}, {40, 30}, {20, 40}, {20, 50}, {40, 50}}};
  add_track(1, {0, 2}).sightings[1].detection.reset();
  EXPECT_NE(rows(sightings_table()).find("10.0,20.0,50.0,50.0,0.2500,left,-0.50,detected,0.500,0.750,"),
            std::string::npos);
  EXPECT_TRUE(rows(sightings_table()).ends_with("0.2500,NA,NA,filled,0.500,0.750,NA,NA,NA,NA,NA,NA,NA,NA,NA\n"));
  EXPECT_EQ(resource("strip/0/0")[0]["filled"], false);
  EXPECT_EQ(resource("strip/0/0")[1]["filled"], true);

  // The same face from a camera on its side.
  for (Point& point : *day.observations[0].faces[0].landmarks) point = {-point.y, point.x};
  EXPECT_EQ(turn_of(day, day.tracks[0].sightings[0]), -0.5);
}

TEST_F(Outputs, SuggestedPairsAreShownAndStayTwoPeople) {
  add_recording(12, kMidnightS);
  add_track(1, {0, 6});
  add_track(2, {6, 7});
  suggestions = {{1, 2, 0.37F}};
  EXPECT_NE(rows(people_table()).find(",\"2\",NA,NA,NA,NA,NA\n2,passer-by,"), std::string::npos);
  EXPECT_TRUE(rows(people_table()).ends_with(",\"1\",NA,NA,NA,NA,NA\n"));
  EXPECT_EQ(resource()["pairs"].dump(), R"([{"people":[1,2],"similarity":"0.37"}])");
}

TEST_F(Outputs, UsersTextStaysText) {
  Analysis& day = add_recording(1, kMidnightS);
  day.recording.name = " =Zoë, \"Z\"<b>{{ x }}";
  day.recording.frames[0].file = "caf\xe9.jpg";
  EXPECT_TRUE(rows(events_table()).starts_with("\"' =Zoë, \"\"Z\"\"<b>{{ x }}\",1,\"caf\uFFFD.jpg\""));
  EXPECT_EQ(resource()["recordings"][0]["name"], day.recording.name);
  EXPECT_EQ(count_in_report("<b>{{"), 0);
  EXPECT_EQ(count_in_report("\xe9"), 0);
}

TEST_F(Outputs, ALongStripIsThinnedEvenly) {
  add_recording(500, kMidnightS);
  add_track(1, {0, 500});
  const report::Json strip = resource("strip/0/0");
  EXPECT_EQ(strip.size(), 60);
  EXPECT_EQ(strip.back()["frame"], 495);
}

TEST_F(Outputs, ALargeStudyHasABoundedNumberOfFaces) {
  add_recording(5000, kMidnightS);
  for (int frame = 0; frame < 5000; frame += 10) add_track(1, {frame, frame + 10});
  EXPECT_NEAR(count_in_report(kFaceAddress), 4003, 3);  // With the portraits.
}

TEST_F(Outputs, EveryEncounterOfALargeStudyGetsAPhotoBeforeAnyGetsMore) {
  add_recording(6000, kMidnightS);
  for (int person = 1; person <= 2000; ++person) add_track(person, {3 * person - 3, 3 * person});
  const report::Json contents = resource();
  EXPECT_EQ(contents["pictures"], "thinned");
  EXPECT_EQ(count_in_report("id=\"photo/"), 2500);
  for (const auto& person : contents["people"]) EXPECT_FALSE(person["encounters"][0]["photos"].empty());
}

TEST_F(Outputs, EachDateOfARecordingHasItsTimeline) {
  add_recording(10, kMidnightS - 120);
  add_track(1, {2, 8});
  const report::Json days = resource()["days"];
  ASSERT_EQ(days.size(), 2);
  EXPECT_EQ(days[0]["date"], "2025-03-03");
  EXPECT_EQ(days[0]["lanes"][0]["encounters"].dump(), "[[0,50.0,50.0]]");
  EXPECT_EQ(days[1]["lanes"][0]["length"], "2 min");
}

TEST_F(Outputs, AVideoIsToldInFramesAndSecondsAndMayShowOnlyABody) {
  Analysis& video = add_recording(4500, 0, TimeSource::elapsed);
  video.recording.medium = Medium::video, video.recording.dated = false, video.recording.truncated = true;
  for (Frame& frame : video.recording.frames) frame.time_s /= 900;
  for (Sighting& sighting : add_track(1, {0, 4500}).sightings)
    sighting = {.frame = sighting.frame, .body = {5, 6, 30, 90}};
  const report::Json contents = resource(), encounter = contents["people"][0]["encounters"][0];
  EXPECT_EQ(encounter["length"], "2 min 30 s");
  EXPECT_EQ(encounter["when"], "00:00:00–00:02:30");
  EXPECT_EQ(contents["recordings"][0]["tracks"][0]["size"], "4,500 frames");
  EXPECT_EQ(contents["about"]["tables"][0]["rows"][0][1], "4,500 frames, then it breaks off");
  EXPECT_EQ(resource("frame/0/" + encounter["photos"][0].dump())["boxes"].dump(),
            R"([{"body":[5,6,30,90],"face":null,"filled":false,"track":0}])");
}

TEST_F(Outputs, DoubtIsStatedWithItsReason) {
  add_recording(30, kMidnightS);
  add_track(1, {0, 8});
  add_track(2, {0, 7}).confidence = 0.3F;
  add_track(3, {0, 2});
  add_track(3, {28, 30});
  add_track(4, {0, 1});
  std::map<int, std::string> doubts;
  for (const auto people = resource()["people"]; const auto& person : people)
    doubts[person["number"]] = person["doubt"];
  EXPECT_EQ(doubts, (decltype(doubts){{1, ""}, {2, "low confidence"}, {3, "seldom in view"}, {4, "seen once"}}));
}

TEST_F(Outputs, TheCheckComparesEachCodeWithTheTablesTime) {
  Analysis& day = add_recording(21, kMidnightS);
  day.observations[20].condition = Condition::excluded;
  add_track(1, {0, 10});
  code(20, [](FrameRef at) { return at.frame == 19 ? Code::cannot_tell : at.frame < 14 ? Code::group : Code::nobody; });
  const Check all = check();
  EXPECT_FALSE(all.next);
  EXPECT_EQ(std::tuple(all.company.both, all.company.only_coder, all.company.neither), std::tuple(10, 4, 5));
  EXPECT_EQ(std::tuple(all.group.only_coder, all.cannot_tell, all.usable.timed_s), std::tuple(14, 1, 600));
  EXPECT_EQ(resource()["check"]["rows"][0]["bias"][0], "-126 s");
}

TEST_F(Outputs, TheCheckSamplesTimeAndNotFrames) {
  add_recording(1000, kMidnightS);
  for (Frame& frame : add_recording(3000, 0).recording.frames) frame.time_s /= 3;
  code(200, [](FrameRef) { return Code::nobody; });
  EXPECT_NEAR(codings[0].codes.size(), 100, 20);
  EXPECT_NEAR(std::distance(codings[0].codes.begin(), codings[0].codes.lower_bound(500)), 50, 18);
}

TEST_F(Outputs, TheCheckOfEarlierDaysHoldsUntilANewDayHasCaughtUp) {
  const auto nobody = [](FrameRef) { return Code::nobody; };
  add_recording(200, kMidnightS);
  code(30, nobody);
  add_recording(200, kMidnightS + 86400);
  code(5, nobody);
  EXPECT_EQ(std::tuple(check().recordings, check().company.size(), check().waiting), std::tuple(1, 30, 5));
  code(55, nobody);
  EXPECT_EQ(std::tuple(check().recordings, check().company.size(), check().waiting), std::tuple(2, 90, 0));
}

TEST_F(Outputs, AnEmptyStudyGivesEmptyTablesAndAPage) {
  for (const Table* table : tidy_tables()) EXPECT_EQ(rows(*table), "");
  EXPECT_EQ(count_in_report("</html>"), 1);
}

TEST(ShareOut, ServesTheModestInFullAndTheGreediestWhenShort) {
  EXPECT_EQ(share_out({50, 2, 9}, 100), (std::vector{50, 2, 9}));
  EXPECT_EQ(share_out({50, 2, 9}, 12), (std::vector{5, 2, 5}));
  EXPECT_EQ(share_out({50, 2, 9}, 2), (std::vector{1, 0, 1}));
}

}  // namespace
}  // namespace egotrack
