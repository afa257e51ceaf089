#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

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

  Results results() const {
    return {.analyses = analyses,
            .persons = persons,
            .suggestions = suggestions,
            .pictures = {.face = [](TrackRef, int) { return "face"; }, .photo = [](int, int) { return "photo"; }}};
  }

  std::string written(void (*write)(const Findings&, std::ostream&)) const {
    std::ostringstream out;
    write(Findings(results()), out);
    return out.str();
  }

  std::string rows(void (*write)(const Findings&, std::ostream&)) const {
    const std::string table = written(write);
    return table.substr(table.find('\n') + 1);
  }

  int count_in_report(std::string_view text) const {
    const std::string page = written(write_report);
    int count = 0;
    for (auto at = page.find(text); at != std::string::npos; at = page.find(text, at + 1)) ++count;
    return count;
  }

  std::vector<Analysis> analyses;
  std::vector<Person> persons;
  std::vector<Suggestion> suggestions;
};

constexpr std::string_view kFaceAddress = "data:image/jpeg;base64,ZmFjZQ==\"";

TEST_F(Outputs, AnEncounterCrossesEventsAndMidnight) {
  Analysis& night = add_recording(10, kMidnightS - 120);
  night.events = {{0, 5}, {5, 10}};
  night.observations[4].condition = Condition::unusable;
  add_track(1, {1, 4});
  add_track(1, {6, 9}, 1);
  EXPECT_EQ(rows(write_encounters),
            R"(1,companion,1,"day","1.jpg","8.jpg",2025-03-03,23:58:30,2025-03-04,00:02:30,4.000,3.000,3.500,8,6)"
            "\n");
  EXPECT_EQ(rows(write_people), "1,companion,2,\"2025-03-03;2025-03-04\",\"day\",1,4.000,3.000,6,0,\"\"\n");
}

TEST_F(Outputs, AThingIsListedAndShownButCountsAsNobody) {
  add_recording(6, kMidnightS);
  add_track(1, {0, 6});
  persons[0].thing = true;
  EXPECT_TRUE(rows(write_people).starts_with("1,thing,"));
  EXPECT_TRUE(rows(write_events).ends_with(",0,0,\"\",3.000\n"));
  EXPECT_EQ(count_in_report("Thing 1"), 2);
  EXPECT_EQ(count_in_report(kFaceAddress), 1 + 6);
  EXPECT_EQ(count_in_report("<p class=\"remark\">Nobody seen"), 1);
  EXPECT_EQ(count_in_report("Person 1") + count_in_report("Passer-by 1") + count_in_report("<span>Passers-by"), 0);
}

TEST_F(Outputs, AnUndatedRecordingShowsNoDate) {
  add_recording(6, 3600, TimeSource::name).recording.dated = false;
  add_track(1, {0, 6});
  EXPECT_EQ(rows(write_people), "1,companion,NA,NA,\"day\",1,3.000,3.000,6,0,\"\"\n");
  EXPECT_NE(rows(write_events).find("NA,01:00:00,NA,01:03:00,name"), std::string::npos);
  EXPECT_EQ(count_in_report("1970-"), 0);
}

TEST_F(Outputs, UnknownTimeIsNotZeroAndIsCountedBesideATotal) {
  add_recording(6, 0, TimeSource::none);
  add_track(1, {0, 6});
  EXPECT_EQ(rows(write_people), "1,companion,NA,NA,\"day\",1,NA,NA,6,6,\"\"\n");
  EXPECT_EQ(rows(write_events), "\"day\",1,\"0.jpg\",\"5.jpg\",NA,NA,NA,NA,none,NA,NA,6,0,0,1,0,\"1\",NA\n");

  add_recording(4, kMidnightS);
  add_track(1, {0, 4});
  EXPECT_EQ(rows(write_people), "1,companion,NA,\"2025-03-04\",\"day;day\",2,2.000,2.000,10,6,\"\"\n");
  EXPECT_GT(count_in_report("at least 2 min"), 0);
}

TEST_F(Outputs, AnEventWithoutAUsablePhotoDoesNotSayThatNobodyWasSeen) {
  Analysis& day = add_recording(4, kMidnightS);
  day.events = {{0, 2}, {2, 4}};
  day.observations[0].condition = Condition::unusable;
  day.observations[1] = {.condition = Condition::damaged, .damage = "cut short"};
  EXPECT_NE(rows(write_events).find(",1.000,0.000,2,1,1,NA,NA,NA,NA\n"), std::string::npos);
  EXPECT_TRUE(rows(write_events).ends_with(",1.000,1.000,2,0,0,0,0,\"\",1.000\n"));
  EXPECT_EQ(count_in_report("who was there is unknown"), 1);
  EXPECT_EQ(count_in_report("cut short"), 1);
  EXPECT_EQ(shown_photos(day, {0, 4}), (std::vector{2, 3}));
  EXPECT_EQ(shown_photos(day, {0, 2}), std::vector{0});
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
  EXPECT_NE(rows(write_sightings).find("10.0,20.0,50.0,50.0,0.2500,left,-0.50,detected,0.500,0.750\n"),
            std::string::npos);
  EXPECT_TRUE(rows(write_sightings).ends_with("0.2500,NA,NA,filled,0.500,0.750\n"));
  EXPECT_EQ(count_in_report("alt=\"Filled in\""), 1);

  // The same face from a camera on its side.
  for (Point& point : *day.observations[0].faces[0].landmarks) point = {-point.y, point.x};
  EXPECT_EQ(turn_of(day, day.tracks[0].sightings[0]), -0.5);
}

TEST_F(Outputs, SuggestedPairsAreShownAndStayTwoPeople) {
  add_recording(12, kMidnightS);
  add_track(1, {0, 6});
  add_track(2, {6, 7});
  suggestions = {{1, 2, 0.37F}};
  EXPECT_NE(rows(write_people).find(",\"2\"\n2,passer-by,"), std::string::npos);
  EXPECT_TRUE(rows(write_people).ends_with(",\"1\"\n"));
  EXPECT_EQ(count_in_report("similarity 0.37"), 1);
}

TEST_F(Outputs, UsersTextStaysText) {
  Analysis& day = add_recording(1, kMidnightS);
  day.recording.name = " =Zoë, \"Z\"<b>{{ x }}";
  day.recording.frames[0].file = "caf\xe9.jpg";
  EXPECT_TRUE(rows(write_events).starts_with("\"' =Zoë, \"\"Z\"\"<b>{{ x }}\",1,\"caf\uFFFD.jpg\""));
  EXPECT_GT(count_in_report("=Zoë, &quot;Z&quot;&lt;b&gt;{{ x }}"), 0);
  EXPECT_EQ(count_in_report("<b>{{"), 0);
  EXPECT_EQ(count_in_report("\xe9"), 0);
}

TEST_F(Outputs, AThinnedStripSaysSo) {
  add_recording(500, kMidnightS);
  add_track(1, {0, 500});
  EXPECT_EQ(count_in_report("500 faces (60 shown)"), 1);
  EXPECT_EQ(count_in_report(kFaceAddress), 61);  // With the portrait.
}

TEST_F(Outputs, ALargeStudyHasABoundedNumberOfFaces) {
  add_recording(5000, kMidnightS);
  for (int frame = 0; frame < 5000; frame += 10) add_track(1, {frame, frame + 10});
  EXPECT_EQ(count_in_report(kFaceAddress), 4001);
}

TEST_F(Outputs, AnEmptyStudyGivesEmptyTablesAndAPage) {
  for (const auto write : {write_people, write_encounters, write_events, write_sightings}) EXPECT_EQ(rows(write), "");
  EXPECT_EQ(count_in_report("</html>"), 1);
}

TEST(ShareOut, ServesTheModestInFullAndTheGreediestWhenShort) {
  EXPECT_EQ(report::share_out({50, 2, 9}, 100), (std::vector{50, 2, 9}));
  EXPECT_EQ(report::share_out({50, 2, 9}, 12), (std::vector{5, 2, 5}));
  EXPECT_EQ(report::share_out({50, 2, 9}, 2), (std::vector{1, 0, 1}));
}

}  // namespace
}  // namespace egotrack
