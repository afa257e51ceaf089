#include <gtest/gtest.h>
#include <utime.h>

#include <format>
#include <fstream>
#include <map>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/photo_source.h"
#include "egotrack/media/photo_stream.h"
#include "egotrack/media/pictures.h"
#include "egotrack/media/spelled_time.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Names = std::vector<std::string>;
using Times = std::vector<double>;

const fs::path samples = "../shared/data/formats";
constexpr double kNoon = 1717243200;  // 2024-06-01 12:00:00
constexpr int kFullSize = 1 << 20;

// Smooth, and unlike itself under every turn and mirroring.
cv::Mat pattern(cv::Size size = {320, 240}) {
  cv::Mat cells(6, 8, CV_8UC3), picture;
  cv::RNG(1).fill(cells, cv::RNG::UNIFORM, 0, 256);
  cv::resize(cells, picture, size);
  return picture;
}

double mean_difference(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() ? cv::norm(a, b, cv::NORM_L1) / (a.total() * 3) : INFINITY;
}

struct Tags {
  std::string taken, zone;
  int orientation = 1;
};

// A little-endian TIFF structure: the orientation in the first directory, and two texts of 20 bytes in the EXIF one.
std::string exif_block(Tags tags) {
  std::string block = "II*\0"s;
  const auto put = [&](std::initializer_list<int> words) {
    for (const int word : words) block += {static_cast<char>(word), static_cast<char>(word >> 8)};
  };
  put({8, 0});
  put({2, 0x0112, 3, 1, 0, tags.orientation, 0, 0x8769, 4, 1, 0, 38, 0, 0, 0});
  put({2, 0x9003, 2, 20, 0, 68, 0, 0x9011, 2, 20, 0, 88, 0, 0, 0});
  tags.taken.resize(20);
  tags.zone.resize(20);
  return block + tags.taken + tags.zone;
}

std::string encoded(const std::string& extension, const Tags& tags = {}, const std::vector<int>& options = {}) {
  const std::string block = exif_block(tags);
  const std::vector<std::vector<uchar>> metadata{{block.begin(), block.end()}};
  std::vector<uchar> bytes;
  cv::imencodeWithMetadata(extension, pattern(), {cv::IMAGE_METADATA_EXIF}, metadata, bytes, options);
  return {bytes.begin(), bytes.end()};
}

std::string jpeg(const Tags& tags = {}) { return encoded(".jpg", tags); }

class Media : public testing::Test {
 protected:
  void SetUp() override {
    setenv("TZ", "UTC", 1);
    tzset();
    std::string name = testing::TempDir() + "Día 100%d 写真 XXXXXX";
    folder = fs::canonical(mkdtemp(name.data()));
  }
  void TearDown() override { fs::remove_all(folder); }

  // Files seem to have been copied in one go, a year after `noon`, unless a time is given.
  fs::path write(const std::string& name, const std::string& bytes = jpeg(), double modified_s = kNoon + 3e7) const {
    const fs::path file = folder / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    const utimbuf times{.actime = 0, .modtime = static_cast<time_t>(modified_s)};
    utime(file.c_str(), &times);
    return file;
  }

  void write_all(const Names& names) const {
    for (const std::string& name : names) write(name);
  }

  Recording scan() const { return scan_photo_stream(folder); }

  Names order() const {
    Names names;
    for (const Frame& frame : scan().frames) names.push_back(frame.file);
    return names;
  }

  Times times(double since = kNoon) const {
    Times result;
    for (const Frame& frame : scan().frames) result.push_back(frame.time_s - since);
    return result;
  }

  cv::Mat decoded(const std::string& bytes) const { return read_photo(write("photo.jpg", bytes), kFullSize).bgr; }

  fs::path folder;
};

template <typename Action>
testing::AssertionResult fails_with(std::string_view cause, Action action) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    const bool fits = message.find(cause) != message.npos && message.find('\n') == message.npos;
    return testing::AssertionResult(fits) << message;
  }
  return testing::AssertionFailure() << "no error";
}

TEST(WrittenTime, ReadsTheUsualSpellingsAndNothingElse) {
  for (const char* name : {"20240601_120000", "IMG_20240601_120000_000", "2024-06-01 12.00.00", "20240601120000",
                           "2024:06:01 12:00:00", "Photo 2024-06-01 at 12.00.00", "B0001_21I88H_20240601_120000E"})
    EXPECT_EQ(find_date_and_time(name), kNoon) << name;
  EXPECT_EQ(find_date_and_time("2024-06-01 at 12.00.00 PM"), kNoon);
  EXPECT_EQ(find_date_and_time("2024-06-01 at 1.00.00\u202FPM"), kNoon + 3600);
  EXPECT_EQ(find_date_and_time("2024-06-01 13.00.00 PM"), kNoon + 3600);
  EXPECT_EQ(find_date_and_time("2024-06-01 11-00-00pm"), kNoon + 11 * 3600);
  EXPECT_EQ(find_date_and_time("2024-06-01 12.00.00 AM"), kNoon - 12 * 3600);
  EXPECT_EQ(find_date_and_time("2024-06-01 12.00.00 Amsterdam"), kNoon);
  EXPECT_EQ(find_date_and_time("PXL_20240601_120000250"), kNoon + 0.25);
  for (const char* name : {"0000:00:00 00:00:00", "20240231_120000", "20240601_250000", "20240601", "IMG_1234", ""})
    EXPECT_EQ(find_date_and_time(name), std::nullopt) << name;

  for (const char* name : {"120000", "12-00-00", "120000 (1)"}) EXPECT_EQ(parse_time_of_day(name), 43200) << name;
  for (const char* name : {"126000", "00000136", "000000136", "1200", "2024-06-01 (3)"})
    EXPECT_FALSE(parse_time_of_day(name)) << name;
}

TEST(TypedTime, NamesADayAMinuteOrASecond) {
  using Parts = std::tuple<std::optional<double>, double, double>;
  const std::optional<double> day_s = find_final_date("2025-03-04"), no_day;
  for (const auto& [text, parts] : std::initializer_list<std::pair<const char*, Parts>>{
           {"2025/3/4", {day_s, 0, 86400}},
           {" 2025-03-04T01:30 ", {day_s, 5400, 60}},
           {"2025.03.04, 12:00:05 AM", {day_s, 5, 1}},
           {"1.30 pm", {no_day, 48600, 60}},
           {"13h30", {no_day, 48600, 60}},
           {"10.05.10", {no_day, 36310, 1}},
       }) {
    const TypedTime time = parse_typed_time(text).value();
    EXPECT_EQ(Parts(time.date_s, time.time_s, time.length_s), parts) << text;
  }
  for (const char* text : {"", " ", "1230", "24:00", "25/03/2025", "25-03-04 09:00", "2025-02-30", "09:00Z"})
    EXPECT_FALSE(parse_typed_time(text)) << text;
}

TEST_F(Media, TimeComesFromExifElseTheNameElseTheFile) {
  write("20240601_110000.jpg", jpeg({"2024:06:01 12:01:00"}));
  write("20240601_120030.JPG", jpeg({"0000:00:00 00:00:00"}));
  write("z.Jpeg", jpeg(), kNoon);
  EXPECT_EQ(order(), (Names{"z.Jpeg", "20240601_120030.JPG", "20240601_110000.jpg"}));
  EXPECT_EQ(times(), (Times{0, 30, 60}));
  const Recording recording = scan();
  EXPECT_TRUE(recording.dated);
  EXPECT_EQ(recording.name, folder.filename());
  EXPECT_EQ(recording.frames[0].time_source, TimeSource::file);
  EXPECT_EQ(recording.frames[1].time_source, TimeSource::name);
  EXPECT_EQ(recording.frames[2].time_source, TimeSource::exif);
}

TEST_F(Media, PngAndWebpCarryExifToo) {
  for (const std::string extension : {".png", ".webp"}) {
    const fs::path file = write("a" + extension, encoded(extension, {"2024:06:01 12:00:00", "", 6}));
    EXPECT_EQ(read_photo(file, kFullSize).full_size, cv::Size(240, 320)) << extension;
  }
  EXPECT_EQ(times(), (Times{0, 0}));
}

TEST_F(Media, ADamagedPhotoKeepsItsPlaceAndItsCopyTimeIsIgnored) {
  write("IMG_8.jpg", "");
  write("IMG_9.jpg", jpeg({"2024:06:01 12:00:00"}));
  write("IMG_10.jpg", "");
  write("IMG_11.jpg", jpeg({"2024:06:01 12:01:00"}));
  write("IMG_12.jpg");
  EXPECT_EQ(order(), (Names{"IMG_8.jpg", "IMG_9.jpg", "IMG_10.jpg", "IMG_11.jpg", "IMG_12.jpg"}));
  EXPECT_EQ(times(), (Times{0, 0, 30, 60, 60}));
  EXPECT_EQ(scan().frames[2].time_source, TimeSource::neighbours);
}

TEST_F(Media, ANameInUtcIsMovedOntoTheOthersLocalClock) {
  for (const int minute : {0, 1, 3})
    write(std::format("20240601_100{}00.jpg", minute), jpeg({std::format("2024:06:01 12:0{}:00", minute)}));
  write("20240601_100200.jpg", "");
  EXPECT_EQ(times(), (Times{0, 60, 120, 180}));
}

TEST_F(Media, NamesReplaceAnExifClockThatHasStopped) {
  for (const int minute : {0, 1, 2}) write(std::format("20240601_120{}00.jpg", minute), jpeg({"2000:01:01 00:00:00"}));
  EXPECT_EQ(times(), (Times{0, 60, 120}));
}

TEST_F(Media, OneDatedStrayGivesNoClockToTheRest) {
  for (int frame = 0; frame < 12; ++frame) write(std::format("frame{}.jpg", frame));
  write("cover.jpg", jpeg({"2024:06:01 12:00:00"}));
  EXPECT_FALSE(scan().timed());
}

TEST_F(Media, TheEndOfSummerTimeReordersNothing) {
  write("1.jpg", jpeg({"2024:06:01 12:00:00", "+02:00"}));
  write("2.jpg", jpeg({"2024:06:01 11:00:30", "+01:00"}));
  EXPECT_EQ(times(), (Times{0, 30}));
}

TEST_F(Media, NamesWithOnlyATimeGiveAnUndatedRecordingThatMayPassMidnight) {
  write_all({"235900.jpg", "235931.jpg", "000002.jpg"});
  write("stray.jpg", jpeg({"2024:06:01 23:59:10"}));
  EXPECT_FALSE(scan().dated);
  EXPECT_EQ(times(86400), (Times{-60, -50, -29, 2}));
}

TEST_F(Media, ATimeOfDayTakesItsDateFromTheFolderOrTheOtherPhotos) {
  write_all({"2024/06/01/120000.jpg", "2024-05-31/120000.jpg", "more/120030.jpg"});
  EXPECT_TRUE(scan().dated);
  EXPECT_EQ(times(), (Times{-86400, 0, 30}));
}

TEST_F(Media, CountersAreNotClocksAndCopiesHaveNoTimes) {
  for (const Names& names :
       {Names{"000001.jpg", "000002.jpg", "000004.jpg"}, Names{"000000.jpg", "000076.jpg", "000114.jpg", "000190.jpg"},
        Names{"frame2.png", "frame10.png"}}) {
    fs::remove_all(folder);
    write_all(names);
    EXPECT_EQ(order(), names);
    EXPECT_FALSE(scan().timed());
    EXPECT_EQ(times(0), Times(names.size(), 0));
  }
}

TEST_F(Media, FileTimesAreBelievedWhenPacedLikeACamera) {
  write("a.jpg", jpeg(), kNoon + 60);
  write("b.jpg", jpeg(), kNoon);
  write("c.jpg", jpeg(), kNoon + 30);
  EXPECT_EQ(order(), (Names{"b.jpg", "c.jpg", "a.jpg"}));
  EXPECT_EQ(times(), (Times{0, 30, 60}));
}

TEST_F(Media, SubFoldersAreReadOnceButHiddenFilesAndThumbnailsAreNot) {
  write_all({"12/120000.jpg", "13/130000.jpg", "._120000.jpg", ".thumbnails/a.jpg", "12/640_480/120000.jpg",
             "__MACOSX/a.jpg", "120000_thumb.jpg", "120000.THM", "notes.txt"});
  fs::create_directory_symlink(folder, folder / "12/loop");
  EXPECT_EQ(order(), (Names{"12/120000.jpg", "13/130000.jpg"}));
}

TEST_F(Media, OnePhotoIsARecording) {
  write("other.jpg");
  const Recording recording = scan_photo_stream(write("100%d.jpg"));
  EXPECT_EQ(recording.name, "100%d");
  ASSERT_EQ(recording.frames.size(), 1);
  EXPECT_EQ(PhotoSource(recording).read(0, kFullSize).full_size, cv::Size(320, 240));
}

TEST_F(Media, WhatHoldsNoPhotosIsRefused) {
  EXPECT_TRUE(fails_with("holds no photos", [&] { scan(); }));
  EXPECT_TRUE(fails_with("does not exist", [&] { scan_photo_stream(folder / "nowhere"); }));
  EXPECT_TRUE(fails_with("is not a photo", [&] { scan_photo_stream(write("notes.txt")); }));
  EXPECT_TRUE(fails_with("holds video", [&] { scan_photo_stream(write("walk.MP4")); }));
  EXPECT_TRUE(fails_with("holds video", [&] { scan(); }));
}

TEST_F(Media, EveryOrientationTurnsAsOpenCvTurnsIt) {
  for (int orientation = 0; orientation <= 9; ++orientation) {
    const fs::path file = write("a.jpg", jpeg({.orientation = orientation}));
    const cv::Mat expected = cv::imread(file.string());
    const Picture picture = read_photo(file, kFullSize);
    EXPECT_EQ(expected.cols, 5 <= orientation && orientation <= 8 ? 240 : 320);
    EXPECT_EQ(picture.full_size, expected.size());
    EXPECT_LT(mean_difference(picture.bgr, expected), 2) << "orientation " << orientation;
  }
}

TEST_F(Media, APictureIsAsSmallAsTheRequestAllows) {
  for (const fs::path& file : {write("a.jpg"), write("a.png", encoded(".png"))}) {
    for (const auto& [asked, given] : std::map<int, int>{{1, 40}, {80, 80}, {81, 160}, {161, 320}, {999, 320}}) {
      const Picture picture = read_photo(file, asked);
      EXPECT_EQ(picture.full_size, cv::Size(320, 240));
      EXPECT_LT(mean_difference(picture.bgr, pattern({given, given * 3 / 4})), 8) << file << " at " << asked;
    }
  }
}

TEST_F(Media, APhotoCutAnywhereIsDamaged) {
  for (const std::string& whole : {jpeg(), encoded(".jpg", {}, {cv::IMWRITE_JPEG_PROGRESSIVE, 1}), encoded(".png")}) {
    for (std::size_t length = 8; length < whole.size() - 8; length += whole.size() / 100)
      EXPECT_TRUE(fails_with("cut short", [&] { decoded(whole.substr(0, length)); })) << length;
  }
  for (const std::string extension : {".webp", ".tif", ".bmp"}) {
    const std::string whole = encoded(extension);
    EXPECT_TRUE(fails_with("damaged", [&] { decoded(whole.substr(0, whole.size() / 2)); })) << extension;
  }
  EXPECT_TRUE(fails_with("cut short", [&] { decoded(jpeg().substr(0, 3000) + std::string(200'000, '\0')); }));
  EXPECT_TRUE(fails_with("empty", [&] { decoded(""); }));
  EXPECT_TRUE(fails_with("not a picture", [&] { decoded("<html>Not found</html>"); }));
  EXPECT_TRUE(fails_with("cannot be read", [&] { read_photo(folder / "gone.jpg", 1); }));
}

TEST_F(Media, HarmlessFlawsAreNotDamageAndDoNotHideIt) {
  const std::string whole = jpeg(), padded = std::string(whole).insert(whole.find("\xff\xdb"), "junk");
  for (const std::string& flawed : {padded, whole + "trailer", whole.substr(0, whole.size() - 2)})
    EXPECT_EQ(mean_difference(decoded(flawed), decoded(whole)), 0);
  EXPECT_TRUE(fails_with("cut short", [&] { decoded(padded.substr(0, padded.size() / 2)); }));
}

TEST_F(Media, AVastPictureIsRefusedFromItsHeader) {
  std::string vast_jpeg = jpeg(), vast_png = encoded(".png");
  vast_jpeg.replace(vast_jpeg.find("\xff\xc0") + 5, 4, "\xea\x60\xea\x60");
  vast_png.replace(16, 8, "\0\0\xea\x60\0\0\xea\x60"s);
  for (const std::string& bytes : {vast_jpeg, vast_png})
    EXPECT_TRUE(fails_with("60000x60000 pixels is over the limit", [&] { decoded(bytes); }));
}

TEST(Pictures, ACutOutHoldsItsBoxAtAnySize) {
  const cv::Mat whole = pattern({640, 480});
  const Picture picture{pattern({320, 240}), whole.size()};
  for (const int side : {20, 100, 200}) {
    cv::Mat expected;
    cv::resize(whole(cv::Rect(101, 51, 200, 200)), expected, {side, side}, 0, 0, cv::INTER_AREA);
    EXPECT_LT(mean_difference(cut_out(picture, {101, 51, 200, 200}, {side, side}), expected), 0.6) << side;
  }
}

TEST(Pictures, ACutOutIsFilledBeyondTheEdge) {
  const Picture picture{pattern(), {320, 240}};
  const Box corner{-10, -10, 20, 20};
  EXPECT_EQ(cut_out(picture, corner, {20, 20}).at<cv::Vec3b>(2, 2), picture.bgr.at<cv::Vec3b>(0, 0));
  EXPECT_EQ(cut_out(picture, corner, {20, 20}, Outside::black).at<cv::Vec3b>(2, 2), cv::Vec3b());
}

TEST_F(Media, AnEncodedJpegReadsBack) { EXPECT_LT(mean_difference(decoded(encode_jpeg(pattern())), pattern()), 3); }

class Samples : public Media {
  void SetUp() override {
    Media::SetUp();
    if (!fs::exists(samples)) GTEST_SKIP() << "needs the format samples in ../shared";
  }
};

TEST_F(Samples, EveryPixelFormatGivesTheSamePicture) {
  const cv::Mat colour = cv::imread((samples / "pixel-formats/reference.png").string());
  cv::Mat grey;
  cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);
  cv::cvtColor(grey, grey, cv::COLOR_GRAY2BGR);
  for (const fs::path& file : fs::directory_iterator(samples / "pixel-formats")) {
    const cv::Mat bgr = read_photo(file, kFullSize).bgr;
    const cv::Mat expected = file.filename().string().starts_with("grey") ? grey : colour;
    const cv::Size size = file.stem() == "odd_size" ? cv::Size(317, 239) : colour.size();
    EXPECT_LT(mean_difference(bgr, expected({{}, size})), 7) << file;
  }
}

TEST_F(Samples, HeicIsTurnedOnceAndDated) {
  const fs::path turned = samples / "heic/arrow.heic";
  const Picture picture = read_photo(turned, kFullSize);
  EXPECT_EQ(picture.full_size, cv::Size(3024, 4032));
  // The same file with the container's turn made into a harmless box, which leaves the turn in EXIF alone.
  std::string bytes = read_head(turned, fs::file_size(turned));
  bytes.replace(bytes.find("irot"), 4, "free");
  EXPECT_LT(mean_difference(decoded(bytes), picture.bgr), 1);
  EXPECT_EQ(read_photo(samples / "heic/samplefilehub.heif", 100).full_size, cv::Size(640, 426));
  EXPECT_NEAR(scan_photo_stream(turned).frames[0].time_s, *find_date_and_time("20180731_145207557"), 1e-4);
  EXPECT_TRUE(fails_with("HEIF file cannot be decoded", [&] { decoded(read_head(turned, 100'000)); }));
}

TEST_F(Samples, RealExifDatesAreRead) {
  for (const auto& [file, time] :
       std::map<std::string, std::string>{{"Canon_40D.jpg", "20080530_155601"},
                                          {"Canon_40D_photoshop_import.jpg", "20080731_100549"},
                                          {"kodak-dc210.jpg", "20001026_164651"},
                                          {"subsec_offset.jpg", "20210328_015959_050"},
                                          {"IMG_20190704_183012.jpg", "20190704_183012"}})
    EXPECT_NEAR(scan_photo_stream(samples / "exif-dates" / file).frames[0].time_s, *find_date_and_time(time), 1e-4);
  for (const char* file : {"zero_date.jpg", "blank_date.jpg", "PaintTool_sample.jpg"})
    EXPECT_EQ(scan_photo_stream(samples / "exif-dates" / file).frames[0].time_source, TimeSource::file) << file;
  EXPECT_EQ(read_photo(samples / "exif-dates/Panasonic_DMC-FZ30.jpg", 1).full_size, cv::Size(100, 75));
  EXPECT_EQ(scan_photo_stream(samples / "autographer").frames.size(), 5);
}

}  // namespace
}  // namespace egotrack
