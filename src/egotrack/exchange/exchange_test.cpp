#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "egotrack/core/errors.h"
#include "egotrack/exchange/event_table.h"
#include "egotrack/exchange/mot.h"

namespace egotrack {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Exchange : public testing::Test {
 protected:
  ~Exchange() override { std::filesystem::remove(file_); }

  const std::filesystem::path& saved(const std::string& text) {
    std::ofstream(file_, std::ios::binary) << text;
    return file_;
  }

  const Recording day{.name = "day", .frames = {{"a/1.jpg"}, {"a/Two, too.jpg"}, {"a/3.jpg"}, {"b/1.jpg"}}};

 private:
  std::filesystem::path file_ = testing::TempDir() + "exchange_test_" + std::to_string(::getpid());
};

std::string utf16(const std::string& ascii) {
  std::string text = "\xFF\xFE";
  for (const char letter : ascii) text += {letter, '\0'};
  return text;
}

TEST_F(Exchange, ReadsMotHoweverItWasSaved) {
  for (
      const std::string& text : {
          "3,7,11.5,21,30,40,0,8,0.25\n"s,
          "3,7,11.5,21,30,40,0,8,-1,-1"s,
          "\xEF\xBB\xBF"s + "3, 7, 11.5, 21, 30, 40, 0, 8, 0.25,,\r\n,,,,\r\n\r\n",
          "3;7;11,5;21;30;40;0;8;0,25\r"s,
          "3.0e0  7.00 +11.5 21 30 40 0 8\n# The end, at last\n"s,
          "\"3\",\"7\",\"11,5\",\"21\",\"30\",\"40\",\"0\",\"8\"\n"s,
          "Faces on the 3rd of May; checked twice\n\nframe,id,left,top,width,height,flag,class\n3,7,11.5,21,30,40,0,8"s,
          "ID,Class,Frame,bb_width,bb_height,bb_left,bb_top,Conf,Note\n7,8,3,30,40,11.5,21,0,\"two\nlines\""s,
          utf16("3\t7\t11.5\t21\t30\t40\t0\t8\r\n"),
      }) {
    SCOPED_TRACE(text);
    const auto rows = read_mot(saved(text));
    ASSERT_EQ(rows.size(), 1);
    EXPECT_EQ(std::tuple(rows[0].frame, rows[0].id, rows[0].confidence, rows[0].category), std::tuple(2, 7, 0, 8));
    EXPECT_EQ(rows[0].box, (Box{10.5, 20, 30, 40}));
  }
}

TEST_F(Exchange, ReadsEmptyAndShortMotFiles) {
  EXPECT_TRUE(read_mot(saved("")).empty());
  EXPECT_EQ(read_mot(saved("1,-1,1,1,5,5\n")).at(0).confidence, 1);
  EXPECT_EQ(read_mot(saved("1,1,1,1,5,5,1,2,3,0\n2,1,1,1,5,5,1,2.5,3,0\n")).at(0).category, -1);  // Metres, no class.
}

TEST_F(Exchange, NamesWhatIsWrongWithAMotFile) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"0,1,1,1,5,5\n", "line 1: frame 0, but"},
           {"l,1,1,1,5,5\n2,1,1,1,5,5\n", "line 1: the frame \"l\""},
           {"1,1,1,1,5,5\r\n\r\n2,1,nan,1,5,5\n", "line 3: the left \"nan\""},
           {"1,1,1,1,5,5,1,1\n2,1,1,1,5,5", "line 2: the confidence is missing"},
           {"1,1.5,1,1,5,5\n", "the id 1.5 is not a whole number"},
           {"1,1,1e300,1,5,5\n", "the left \"1e300\""},
           {"1\t1\t1,234\t1\t5\t5\n", "the left \"1,234\""},
           {"1;1;1.234;1,5;5;5\n", "the left \"1.234\""},
           {"1,1,10,5,20,5,30,5,40,5,1,1\n", "decimals need a point"},
           {"frame,id,x1,y1,x2,y2\n1,1,1,1,5,5\n", "the header has no \"left\""},
           {"10,20,30,40\n", "the width is missing"},
           {"1,1,1,1,5,5\n2,1,\"1,1,5,5\n", "line 2: a quotation mark"},
           {"Dear diary\n", "has no MOT row"},
           {"PK\3\4\0"s, "is not plain text"},
       }) {
    const auto& file = saved(text);
    EXPECT_THAT([&] { read_mot(file); }, ThrowsMessage<Error>(HasSubstr(cause))) << text;
  }
}

TEST_F(Exchange, WritesMotByFrameAndPersonCountingFromOneWithoutThings) {
  const Track early{.sightings = {{0, {0, 0, 10, 20}, 0.5}, {1, {1.25, 2, 10, 20}, 1}}};
  const Track late{.sightings = {{1, {50, 60, 5, 5}, 0.25}}};
  const std::vector<Analysis> analyses{{}, {.tracks = {early, late, late, late}}};
  const std::vector<Person> persons{{9, {{1, 0}}}, {4, {{1, 1}}}, {.number = 5, .tracks = {{1, 3}}, .thing = true}};

  const auto recordings = people_by_recording(analyses, persons);
  EXPECT_TRUE(mot_rows(recordings[0]).empty());
  std::ostringstream out;
  write_mot(out, recordings[1]);
  EXPECT_EQ(out.str(),
            "1,9,1.00,1.00,10.00,20.00,0.500,-1,-1,-1\n"
            "2,4,51.00,61.00,5.00,5.00,0.250,-1,-1,-1\n"
            "2,9,2.25,3.00,10.00,20.00,1.000,-1,-1,-1\n");
  EXPECT_EQ(read_mot(saved(out.str())).back().box, early.sightings.back().face);
}

TEST_F(Exchange, ReadsEventsHoweverTheyWereTyped) {
  for (const char* text : {
           "event,first_photo,last_photo\n1,a/1.jpg,\"a/Two, too.jpg\"\n2,a/3.jpg,b/1.jpg\n",
           "My day, in events\n\nLast Photo;First photo\nb\\1.jpg;3\n;\nTWO, TOO.JPG; a/1.jpg\n",
           "recording,first_photo,last_photo\nday,a/1.jpg,\"two, too\"\nnight,x,y\nday,3.jpg,b/1.jpg\n",
       }) {
    EXPECT_TRUE(is_event_table(saved(text))) << text;
    EXPECT_EQ(read_events(saved(text), day), (std::vector<Event>{{0, 2}, {2, 4}})) << text;
  }
  EXPECT_FALSE(is_event_table(saved("1,1,1,1,5,5\n")));
}

TEST_F(Exchange, NamesWhatIsWrongWithEvents) {
  for (const auto& [rows, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"a/1.jpg,4.jpg\n", "line 2: day has no photo called \"4.jpg\""},
           {"1.jpg,3.jpg\n", "several photos called \"1.jpg\""},
           {"3.jpg,a/1.jpg\n", "before the first"},
           {"a/1.jpg,3.jpg\n3.jpg,b/1.jpg\n", "line 3: this event starts inside another"},
           {"3.jpg,\n", "needs its first and last photo"},
           {"", "has no event"},
       }) {
    const auto& file = saved("first_photo,last_photo\n" + rows);
    EXPECT_THAT([&] { read_events(file, day); }, ThrowsMessage<Error>(HasSubstr(cause))) << rows;
  }
}

}  // namespace
}  // namespace egotrack
