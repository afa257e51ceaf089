#include "egotrack/jobs/follow_words.h"

#include <gtest/gtest.h>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

TEST(FollowWords, ReadABoxHoweverItIsTyped) {
  for (const char* text : {"210.5,-8,60,170", " 210.5, -8, 60, 170 ", "(210.5, -8, 60, 170)", "[210.5 -8. 60. 170.]",
                           "210.5\t-8\t60\t170\r\n", "210,5;-8;60;170", "210,5 -8 60 170", "210.5,-8,60,1.7e2,"}) {
    EXPECT_EQ(box_text(parse_box(text)), "210.5,-8,60,170") << text;
  }
}

TEST(FollowWords, RefuseWhatIsNotFourNumbers) {
  for (const char* text :
       {"", "1,2,3", "1,2,3,4,5", "1,,2,3,4", "nan,2,3,4", "1,2,3,inf", "60x170+210+80", "1,2,3,4%"}) {
    EXPECT_THROW(parse_box(text), UsageError) << text;
  }
  EXPECT_THROW(parse_box(std::string(100'000, '1')), UsageError);
}

TEST(FollowWords, ReadATimeHoweverItIsTyped) {
  for (const char* text :
       {"83.5", "83,5", "1:23.5", "01:23,500", "0:01:23.5", "00:01:23.50", " 83.5 s", "1m23.5s", "1 MIN 23.5 SEC"}) {
    EXPECT_EQ(parse_moment(text), 83.5) << text;
  }
  EXPECT_EQ(parse_moment("1h2m3s"), 3723);
  EXPECT_EQ(parse_moment("90:00"), 5400);
  EXPECT_EQ(parse_moment("1.5m"), 90);
}

TEST(FollowWords, RefuseATimeThatSaysNothingOrTwoThings) {
  for (const char* text : {"", " ", "s", "-3", "1:75", "1:75:00", "1:2:3:4", "1.2.3", "noon", "1,500", "1h30", "50%"}) {
    EXPECT_THROW(parse_moment(text), UsageError) << text;
  }
}

TEST(FollowWords, WriteTimesThatReadBack) {
  for (const char* text : {"0:00", "0:09.97", "1:23", "59:59.5", "1:02:03.5"}) {
    EXPECT_EQ(moment_text(parse_moment(text)), text);
  }
}

}  // namespace
}  // namespace egotrack
