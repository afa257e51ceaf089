#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "egotrack/media/pupil_gaze.h"

namespace egotrack::pupil {
namespace {

using testing::IsSubstring;
using namespace std::string_literals;

constexpr Nanoseconds kMs = 1'000'000, kNeonStart = 1'680'000'000'123'456'789;
const std::string kNeonHeader = "section id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,blink id\n";

GazeSamples gaze_in_table(const std::string& text) {
  return parse_gaze_table(TextTable("gaze.csv", text, kGazeColumns), "gaze.csv");
}

std::string cause_of(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    return error.what();
  }
  return "no refusal";
}

template <typename Number>
std::string raw_bytes(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

std::string packed(double number) {
  const std::string bytes = raw_bytes({number});
  return '\xcb' + std::string(bytes.rbegin(), bytes.rend());
}

std::string packed(const std::string& word) { return static_cast<char>(0xa0 + word.size()) + word; }

// The pupil that it was made from comes first, and has the same keys. The eyes are known by their numbers.
std::string gaze_record(double time_s, double confidence, double x, double y) {
  const std::string message =
      '\x85' + packed("eye_centers_3d") + "\x82\x00\x91\xd1\xff\x00\x01\xc7\x01\x0d\x92"s + packed("base_data") +
      "\x91\x82" + packed("timestamp") + packed(9.0) + packed("norm_pos") + "\x92\x01\x01" + packed("norm_pos") +
      '\x92' + packed(x) + packed(y) + packed("confidence") + packed(confidence) + packed("timestamp") + packed(time_s);
  return '\x92' + packed("gaze.3d.01.") + '\xc4' + static_cast<char>(message.size()) + message;
}

TEST(PupilFormats, NeonsTableKeepsEveryNanosecondAndDropsBlinksAndUnwornGaze) {
  const GazeSamples gaze = gaze_in_table(kNeonHeader +
                                         "a,1680000000123456789,800.5,600.25,1.0,7,\n"
                                         "a,1680000000123456790,1,2,0.0,,\n"
                                         "a,1680000000123456791,3,4,1.0,,2\n");
  EXPECT_TRUE(gaze.in_pixels);
  EXPECT_EQ(gaze.samples, (std::vector<GazeSample>{
                              {kNeonStart, 800.5, 600.25, true}, {kNeonStart + 1, 1, 2}, {kNeonStart + 2, 3, 4}}));
}

TEST(PupilFormats, CoresTableCountsFromTheBottomHoweverItWasSaved) {
  const std::vector<GazeSample> expected{{-1500 * kMs, 0.25, 0.125, true}, {5 * kMs, 0.5, 1.5, false}};
  for (const char* text :
       {"gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y\n-1.5,0,0.6,0.25,0.875\n0.005,1,0.59,0.5,-0.5\n",
        "Gaze, first walk\r\n\r\nNorm_Pos_Y;NORM_POS_X;Gaze Timestamp;Confidence\r\n0,875;0,25;-1,5;0,6\r\n;;;\r\n"
        "-0,5;0,5;0,005;0,59",
        "\xef\xbb\xbf\"gaze_timestamp\"\tconfidence\tnorm_pos_x\tnorm_pos_y\r-1.5\t1\t\"0.25\"\t0.875\r"
        "5e-3\t0\t0.5\t-0.5\r"}) {
    EXPECT_EQ(gaze_in_table(text).samples, expected) << text;
  }
}

TEST(PupilFormats, FrameTimesMayHaveOtherColumnsOrNone) {
  for (const char* text :
       {"section id,timestamp [ns]\na,1000000\na,2000000\n", "Walk 1\ntimestamp [ns]\n1000000\n2000000.0",
        "# timestamps [seconds];pts\n0,001;0\n0,002;65\n"})
    EXPECT_EQ(parse_time_table(text, "world_timestamps.csv"), (std::vector{kMs, 2 * kMs})) << text;
}

TEST(PupilFormats, ARuinedTableIsRefusedWithItsCause) {
  for (const auto& [rows, cause] :
       {std::pair{"a,1.68E+18,1,2,1\na,1.68E+18,1,2,1\n", "lost their last digits (1.68E+18), as when a spreadsheet"},
        {"a,1680000000000000000,1,2,1\na,1680000000000000000,1,2,1\n", "as when a spreadsheet"},
        {"a,1,1,2,1\na,noon,1,2,1\n", "gaze.csv, line 3: 'noon' is no timestamp"},
        {"a,9223372036854775807,1,2,1\n", "is no timestamp"},
        {"a,1,left,2,1\n", "line 2: gaze x [px] is 'left'"}}) {
    EXPECT_PRED_FORMAT2(IsSubstring, cause, cause_of([&] { gaze_in_table(kNeonHeader + rows); }));
  }
  EXPECT_PRED_FORMAT2(IsSubstring, "no column is called timestamp", cause_of([] { gaze_in_table("1,2,3\n"); }));
  EXPECT_PRED_FORMAT2(IsSubstring, "are missing", cause_of([] { gaze_in_table("timestamp [ns],x,y\n1,2,3\n"); }));
}

TEST(PupilFormats, RecordsAreReadWhereverTheirFileIsDivided) {
  const std::string bytes = gaze_record(2.5, 0.9, 0.25, 0.75) + gaze_record(-1, 0.1, 0.5, 1);
  for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
    GazeSamples gaze;
    const std::size_t taken = parse_gaze_records(bytes.substr(0, cut), gaze, "gaze.pldata");
    EXPECT_EQ(taken + parse_gaze_records(bytes.substr(taken), gaze, "gaze.pldata"), bytes.size());
    ASSERT_EQ(gaze.samples, (std::vector<GazeSample>{{2500 * kMs, 0.25, 0.25, true}, {-1000 * kMs, 0.5, 0}})) << cut;
  }
  GazeSamples gaze;
  EXPECT_THROW(parse_gaze_records("timestamp,x,y", gaze, "gaze.pldata"), Error);
  EXPECT_THROW(parse_gaze_records("\x92\xa1g\xc4\x01\x80", gaze, "gaze.pldata"), Error);
}

TEST(PupilFormats, BinaryFilesGiveTheirNumbersOrTheirFault) {
  const std::string npy = "\x93NUMPY\x01\x00\x0a\x00{'descr': '<f8', 'fortran_order': False, 'shape': (2,), }\n"s;
  EXPECT_EQ(parse_npy_times(npy + raw_bytes({-0.5, 5000.25}), "a.npy"), (std::vector{-500 * kMs, 5000250 * kMs}));
  EXPECT_PRED_FORMAT2(IsSubstring, "a.npy: entry 2 is no time",
                      cause_of([&] { parse_npy_times(npy + raw_bytes<double>({1, NAN}), "a.npy"); }));
  EXPECT_THROW(parse_npy_times("\x93NUMPY\x01\x00\x0a\x00{'descr': '<f4'}\n"s, "a.npy"), Error);
  EXPECT_THROW(parse_npy_times("", "a.npy"), Error);

  const std::vector<Nanoseconds> times = parse_raw_times(raw_bytes({kNeonStart, kNeonStart + 1}), "a.time");
  EXPECT_EQ(parse_raw_gaze(raw_bytes<float>({1, 2, 3, 4}), times, "\xff\x00"s, "a.raw").samples,
            (std::vector<GazeSample>{{kNeonStart, 1, 2, true}, {kNeonStart + 1, 3, 4, false}}));
  for (const char* info : {"", "[1]", R"({"start_time": "noon"})", R"({"start_time_system_s": 1})"})
    EXPECT_THROW(parse_info(info, "info.json"), Error) << info;
}

TEST(PupilGaze, GoesToTheNearestFrameAsASearchOfAllWouldHaveIt) {
  for (int seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::vector<Nanoseconds> frames{kNeonStart};
    while (frames.size() < 60) frames.push_back(frames.back() + (random() % 15 == 0 ? 900 * kMs : 40 * kMs));
    std::vector<GazeSample> samples{{kNeonStart - 300 * kMs}};
    while (samples.back().time < frames.back() + 300 * kMs) {
      const Nanoseconds step = random() % 50 == 0 ? 120 * kMs : 4 * kMs + random() % (2 * kMs);
      samples.push_back({samples.back().time + step, static_cast<float>(samples.size()), 0, random() % 5 > 0});
    }

    Gaze expected(frames.size());
    for (std::size_t i = 0; i + 1 < samples.size(); ++i) {
      const auto [time, x, y, valid] = samples[i];
      const auto nearest = std::ranges::min_element(frames, {}, [&](Nanoseconds at) { return std::abs(at - time); });
      const bool in_video = frames.front() - 20 * kMs <= time && time < frames.back() + 20 * kMs;
      if (!valid || !in_video || std::abs(*nearest - time) > 250 * kMs) continue;
      const float length_s = std::min(samples[i + 1].time - time, 50 * kMs) / 1e9;
      expected[nearest - frames.begin()].push_back({x, y, length_s});
    }
    ASSERT_EQ(gaze_by_frame(samples, frames), expected) << seed;
  }
}

}  // namespace
}  // namespace egotrack::pupil
