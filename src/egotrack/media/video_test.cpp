#include "egotrack/media/video.h"

#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <climits>
#include <cstdio>
#include <format>
#include <fstream>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <sstream>
#include <thread>

#include "egotrack/core/errors.h"
#include "egotrack/media/video_source.h"
#include "egotrack/media/video_writer.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;
using testing::IsSubstring;
using Pictures = std::vector<cv::Mat>;

const fs::path kSamples = fs::absolute("../shared/data/formats");
constexpr double kVideoNoon = 1717243200;  // 2024-06-01 12:00:00
// Every frame is clearly unlike its neighbours, and unlike itself under every turn.
const std::string kScene =
    "-f lavfi -i \"gradients=s=160x96:r=30:d=3:n=3:speed=0.05:seed=1:c0=0x305080:c1=0xc09060:c2=0x60a070[a];"
    "color=0xd0d0d0:s=24x24:r=30:d=3[b];[a][b]overlay=x='mod(n*14,130)':y=8:shortest=1\" ";
const std::string kSound = "-f lavfi -i sine=d=3 ";
const std::string kH264 = " -c:v libopenh264 -b:v 400k -g 25 ";
const std::string kReordered = " -c:v mpeg4 -q:v 3 -bf 2 -g 24 ";  // With B-frames, in groups that refer back.

std::string output_of(const std::string& command) {
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): the tests' own words.
  std::string output;
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), pipe)) output.append(block.data(), count);
  EXPECT_EQ(pclose(pipe), 0) << command;
  return output;
}

std::string ffmpeg(const std::string& arguments) { return output_of("ffmpeg -v fatal -nostdin -y " + arguments); }

std::string probe(const fs::path& file, const std::string& entries) {
  return output_of(std::format("ffprobe -v fatal -of csv=p=0 {} 'file:{}'", entries, file.string()));
}

// What FFmpeg's own program shows.
Pictures played(const fs::path& file, cv::Size size) {
  std::string bytes =
      ffmpeg(std::format("-i 'file:{}' -an -fps_mode passthrough -s {}x{} -sws_flags area+accurate_rnd+full_chroma_int "
                         "-pix_fmt bgr24 -f rawvideo -",
                         file.string(), size.width, size.height));
  Pictures pictures;
  for (std::size_t at = 0; at < bytes.size(); at += 3 * size.area())
    pictures.push_back(cv::Mat(size, CV_8UC3, &bytes[at]).clone());
  return pictures;
}

double difference(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() ? cv::norm(a, b, cv::NORM_L1) / (a.total() * a.channels()) : INFINITY;
}

Pictures all_frames(const fs::path& file, int long_side = INT_MAX) {
  const VideoSource source(file);
  Pictures pictures;
  for (int frame = 0; frame < source.frame_count(); ++frame) pictures.push_back(source.read(frame, long_side).bgr);
  return pictures;
}

void expect_alike(const Pictures& ours, const Pictures& theirs, double levels = 2) {
  ASSERT_EQ(ours.size(), theirs.size());
  for (std::size_t frame = 0; frame < ours.size(); ++frame)
    ASSERT_LE(difference(ours[frame], theirs[frame]), levels) << "frame " << frame;
}

// It shows what FFmpeg's program shows, and the same again backwards and in any order.
void expect_frame_exact(const fs::path& file, cv::Size size, double levels = 1.5) {
  SCOPED_TRACE(file.string());
  const Pictures pictures = all_frames(file);
  expect_alike(pictures, played(file, size), levels);
  const VideoSource source(file);
  EXPECT_EQ(source.full_size(), size);
  const int count = source.frame_count();
  cv::RNG random(1);
  for (int step = 0; step < count + 20; ++step) {
    const int frame = step < count ? count - 1 - step : random.uniform(0, count);
    ASSERT_EQ(difference(source.read(frame, INT_MAX).bgr, pictures[frame]), 0) << "frame " << frame;
  }
}

std::vector<double> elapsed(const fs::path& file) {
  const Recording recording = scan_video(file);
  std::vector<double> times;
  times.reserve(recording.frames.size());
  for (const Frame& frame : recording.frames) times.push_back(frame.time_s - recording.frames[0].time_s);
  return times;
}

std::string refusal(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    return error.what();
  }
  return "no refusal";
}

WrittenVideo copied(const fs::path& input, const fs::path& output, const RewriteOptions& options = {}) {
  return rewrite_video(scan_video(input), output, [](VideoFrame&) {}, options);
}

std::string notices(const WrittenVideo& written) { return testing::PrintToString(written.notices); }

// Each test works in a folder of its own.
class Video : public testing::Test {
 protected:
  Video() {
    std::string name = (fs::temp_directory_path() / "egotrack-video-XXXXXX").string();
    fs::current_path(folder_ = mkdtemp(name.data()));
  }
  ~Video() override {
    fs::current_path(before_);
    fs::remove_all(folder_);
  }

  static void cut_in_half(const fs::path& file) { fs::resize_file(file, fs::file_size(file) / 2); }

 private:
  fs::path before_ = fs::current_path(), folder_;
};

TEST_F(Video, EveryContainerIsFrameExact) {
  ffmpeg(kScene + kSound + kH264 + "a.mp4" + kH264 + "a.ts" + kReordered + "b.mp4" + kReordered + "b.mkv" + kReordered +
         "b.avi -c:v mpeg2video -q:v 3 -bf 2 c.mpg -c:v mjpeg -q:v 3 -pix_fmt yuvj422p d.avi -c:v png e.mov");
  for (const char* file : {"a.mp4", "a.ts", "b.mp4", "b.mkv", "b.avi", "c.mpg", "d.avi", "e.mov"}) {
    expect_frame_exact(file, {160, 96});
    const Recording recording = scan_video(file);
    EXPECT_FALSE(recording.truncated) << file;
    EXPECT_EQ(recording.medium, Medium::video);
    EXPECT_NEAR(recording.frames.back().time_s, 89 / 30.0, 0.04) << file;
  }
}

TEST_F(Video, ThreadsAndSizesChangeNoPixel) {
  ffmpeg(kScene + kReordered + "a.mp4");
  const Pictures small = all_frames("a.mp4", 50), large = all_frames("a.mp4");
  EXPECT_EQ(small[0].size(), cv::Size(50, 30));
  const VideoSource source("a.mp4");
  std::vector<std::jthread> threads;
  for (const int step : {1, 7, 89, 87})  // The last two go backwards.
    threads.emplace_back([&, step] {
      for (int turn = 0, frame = step; turn < 90; ++turn, frame = (frame + step) % 90) {
        EXPECT_EQ(difference(source.read(frame, 50).bgr, small[frame]), 0);
        if (turn % 10 != 0) continue;
        EXPECT_EQ(difference(source.read(frame, 160).bgr, large[frame]), 0);
      }
    });
  threads.clear();

  cv::Mat reduced;
  cv::resize(large[40], reduced, {50, 30}, 0, 0, cv::INTER_AREA);
  EXPECT_LT(difference(small[40], reduced), 2);
  EXPECT_THROW(source.read(90, 50), Error);
}

TEST_F(Video, IsTurnedAndMirroredOnce) {
  ffmpeg(kScene + kH264 + "-t 0.2 a.mp4");
  for (const int degrees : {0, 90, 180, 270})
    for (const char* mirror : {"", "-display_hflip"}) {
      SCOPED_TRACE(std::format("{} {}", degrees, mirror));
      ffmpeg(std::format("-display_rotation {} {} -i a.mp4 -c copy turned.mp4", degrees, mirror));
      const Pictures shown = played("turned.mp4", degrees % 180 ? cv::Size(96, 160) : cv::Size(160, 96));
      expect_alike(all_frames("turned.mp4"), shown);
      copied("turned.mp4", "copy.mp4");
      expect_alike(all_frames("copy.mp4"), shown, 2.5);
    }
}

TEST_F(Video, TimesFollowTheTimestampsAndAreKept) {
  ffmpeg(kScene + kH264 + "-vf \"select='lt(t,1)+not(mod(n,6))'\" -fps_mode vfr vfr.mp4" + kH264 +
         "-r 30000/1001 ntsc.mp4");
  const std::vector<double> times = elapsed("vfr.mp4");
  ASSERT_EQ(times.size(), 40);
  EXPECT_NEAR(times[29], 29 / 30.0, 1e-9);
  EXPECT_NEAR(times[39], 2.8, 1e-9);
  copied("vfr.mp4", "copy.mov");
  EXPECT_EQ(elapsed("copy.mov"), times);

  EXPECT_NEAR(copied("ntsc.mp4", "copy.mp4").duration_s, 3.003, 1e-9);
  EXPECT_EQ(probe("copy.mp4", "-show_entries stream=avg_frame_rate,duration"), "30000/1001,3.003000\n");
}

TEST_F(Video, FramesHiddenByACutAreNotCounted) {
  ffmpeg(kScene + kSound + kH264 + "a.mp4" + kReordered + "b.mp4");
  ffmpeg("-ss 1.5 -i a.mp4 -c copy cut.mp4");
  ffmpeg("-ss 1.5 -i b.mp4 -c copy cut.mkv");  // It begins with frames that refer to what is gone.
  EXPECT_EQ(scan_video("cut.mp4").frames.size(), 45);
  for (const char* file : {"cut.mp4", "cut.mkv"}) {
    expect_frame_exact(file, {160, 96});
    EXPECT_FALSE(scan_video(file).truncated) << file;
  }
  EXPECT_EQ(copied("cut.mp4", "copy.mp4").frames, 45);
  EXPECT_NEAR(std::stod(probe("copy.mp4", "-select_streams a -show_entries stream=duration")), 1.5, 0.03);
}

TEST_F(Video, JoinedFilesRunOn) {
  ffmpeg(kScene + kH264 + "a.ts");
  output_of("cat a.ts a.ts > twice.ts");
  expect_frame_exact("twice.ts", {160, 96});
  EXPECT_NEAR(elapsed("twice.ts").back(), 179 / 30.0, 1e-3);
}

// How far a picture's mean colour is from `bgr`, in the channel where it is farthest.
double off(const cv::Mat& picture, const cv::Scalar& bgr) { return cv::norm(cv::mean(picture) - bgr, cv::NORM_INF); }

void make_plain(const std::string& rgb, const std::string& filters, const std::string& file) {
  ffmpeg(std::format("-f lavfi -i color=0x{}:s=32x32:d=0.1,format=gbrp -vf {} -c:v ffv1 {}", rgb, filters, file));
}

TEST_F(Video, ColourMatrixAndRangeAreReadAndKept) {
  for (const std::string tags : {"bt709:out_range=tv", "bt601:out_range=pc"}) {
    make_plain("e03020", "scale=out_color_matrix=" + tags + ",format=yuv420p", "tagged.mkv");
    EXPECT_LE(off(all_frames("tagged.mkv")[0], {0x20, 0x30, 0xe0}), 2);
    copied("tagged.mkv", "copy.mp4");
    const std::string entries = "-show_entries stream=color_range,color_space";
    EXPECT_EQ(probe("copy.mp4", entries), probe("tagged.mkv", entries));
  }
}

TEST_F(Video, HdrLooksOrdinaryAndIsWrittenSo) {
  // What FFmpeg's scale filter, which takes seconds to start on HDR, makes of this colour of skin.
  const cv::Scalar skin(0x50, 0x68, 0x90);
  for (const auto& [transfer, rgb] : {std::pair("arib-std-b67", "785f47"), std::pair("smpte2084", "6b6154")}) {
    make_plain(
        rgb,
        std::format("scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=color_primaries=bt2020:color_trc={}",
                    transfer),
        "hdr.mkv");
    EXPECT_LE(off(all_frames("hdr.mkv")[0], skin), 8) << transfer;
    EXPECT_PRED_FORMAT2(IsSubstring, "tone-mapped", notices(copied("hdr.mkv", "copy.mp4")));
    EXPECT_LE(off(played("copy.mp4", {32, 32})[0], skin), 8) << transfer;
    EXPECT_EQ(probe("copy.mp4", "-show_entries stream=color_space,color_transfer,color_primaries"),
              "bt709,bt709,bt709\n");
  }
}

TEST_F(Video, OddSizesArePaddedAndNeverStretched) {
  ffmpeg(kScene + "-t 0.3 -vf scale=161:91,setsar=1 -c:v libvpx-vp9 -pix_fmt yuv420p odd.webm");
  expect_frame_exact("odd.webm", {161, 91}, 2);
  EXPECT_PRED_FORMAT2(IsSubstring, "padded from 161x91 to 162x92", notices(copied("odd.webm", "copy.mp4")));
  EXPECT_LT(difference(all_frames("copy.mp4")[5](cv::Rect(0, 0, 161, 91)), all_frames("odd.webm")[5]), 2);
}

TEST_F(Video, PixelsAreMadeSquare) {
  ffmpeg(kScene + kH264 + "-t 0.2 -vf scale=120:96,setsar=4/3 wide.mp4");
  expect_frame_exact("wide.mp4", {160, 96}, 2);
  rewrite_video(scan_video("wide.mp4"), "copy.mp4",
                [](VideoFrame& frame) { EXPECT_EQ(frame.in_luma({40, 10, 80, 20}), Box(30, 10, 60, 20)); });
  EXPECT_EQ(probe("copy.mp4", "-show_entries stream=width,sample_aspect_ratio"), "120,4:3\n");
}

TEST_F(Video, ATruncatedFileIsUsedAsFarAsItGoes) {
  ffmpeg(kScene + kSound + kH264 + "lost.mp4" + kH264 + "-movflags +faststart a.mp4" + kH264 + "a.mkv" + kReordered +
         "a.avi");
  for (const char* file : {"a.mp4", "a.mkv", "a.avi"}) {
    const Pictures whole = all_frames(file);
    cut_in_half(file);
    EXPECT_TRUE(scan_video(file).truncated) << file;
    const Pictures part = all_frames(file);
    EXPECT_GT(part.size(), 25) << file;
    EXPECT_LT(part.size(), 60) << file;
    expect_alike({part.begin(), part.end() - 1}, {whole.begin(), whole.begin() + part.size() - 1}, 0);
    EXPECT_PRED_FORMAT2(IsSubstring, "breaks off", notices(copied(file, "copy.mkv")));
  }
  cut_in_half("lost.mp4");
  EXPECT_PRED_FORMAT2(IsSubstring, "lost.mp4 is not a video, or was cut off", refusal([] { scan_video("lost.mp4"); }));
}

TEST_F(Video, ADamagedFrameKeepsItsNumber) {
  ffmpeg(kScene + "-c:v mjpeg -q:v 3 a.mov");
  const Pictures whole = all_frames("a.mov");
  std::istringstream packet(probe("a.mov", "-show_entries packet=size,pos -read_intervals 1%+#1"));
  int size = 0, place = 0;
  char comma = 0;
  packet >> size >> comma >> place;
  std::fstream("a.mov", std::ios::in | std::ios::out | std::ios::binary).seekp(place) << std::string(size, '\0');

  const VideoSource source("a.mov");
  EXPECT_EQ(difference(source.read(29, 160).bgr, whole[29]), 0);
  EXPECT_THROW(source.read(30, 160), Error);
  EXPECT_EQ(difference(source.read(31, 160).bgr, whole[31]), 0);
  EXPECT_PRED_FORMAT2(IsSubstring, "cannot be decoded were left out: 1", notices(copied("a.mov", "copy.mp4")));
  EXPECT_NEAR(elapsed("copy.mp4")[30], 31 / 30.0, 1e-9);
}

TEST_F(Video, NamesAreLiteralAndOnlyVideosAreOpened) {
  ffmpeg(kScene + kH264 + "-t 0.2 a.ts");
  fs::create_directory("Día 1 写真 %03d");
  for (const std::string name : {"50%d", "concat:a", "Día 1 写真 %03d/100%"}) {
    EXPECT_EQ(copied("a.ts", name + ".MP4").frames, 6);
    EXPECT_TRUE(is_video(name + ".MP4"));
    const Recording recording = scan_video(name + ".MP4");
    EXPECT_EQ(recording.name, fs::path(name).filename());
    EXPECT_EQ(open_frames(recording)->read(5, 80).bgr.size(), cv::Size(80, 48));
  }
  // Lists of other files, which FFmpeg would play.
  std::ofstream("list.mp4") << "ffconcat version 1.0\nfile a.ts\n";
  std::ofstream("list.m3u8") << "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.ts\n#EXT-X-ENDLIST\n";
  std::ofstream("empty.mp4").close();
  ffmpeg(kSound + "sound.mp4");
  for (const char* file : {"list.mp4", "list.m3u8", "empty.mp4", "sound.mp4", "absent.mp4"})
    EXPECT_PRED_FORMAT2(IsSubstring, file, refusal([&] { scan_video(file); }));
  EXPECT_FALSE(is_video("a.jpg"));
}

TEST_F(Video, StartsOnTheWearersClock) {
  ffmpeg(kScene + kH264 + "-t 0.2 undated.mp4");
  ffmpeg("-i undated.mp4 -c copy -metadata creation_time=2024-06-01T10:01:00Z utc.mp4");
  EXPECT_FALSE(scan_video("undated.mp4").dated);
  EXPECT_EQ(scan_video("undated.mp4").frames[0], Frame("undated.mp4", 0, TimeSource::elapsed));
  EXPECT_EQ(read_video("utc.mp4").recording.frames[0], Frame("utc.mp4", kVideoNoon - 7140, TimeSource::video));

  setenv("TZ", "<+03>-3", 1);
  tzset();
  EXPECT_EQ(scan_video("utc.mp4").utc_offset_s, 3 * 3600);
  copied("utc.mp4", "copy.mp4");
  EXPECT_EQ(scan_video("copy.mp4").frames[0].time_s, kVideoNoon + 3660);
  fs::copy("utc.mp4", "VID_20240601_120100.mp4");
  EXPECT_EQ(scan_video("VID_20240601_120100.mp4").frames[0].time_s, kVideoNoon + 60);
  EXPECT_EQ(scan_video("VID_20240601_120100.mp4").utc_offset_s, std::nullopt);
}

TEST_F(Video, SlowFramesMakeATimeLapse) {
  ffmpeg(kScene + kH264 + "-r 2 two.mp4" + kH264 + "-r 1 one.mp4" + kH264 +
         "-movflags use_metadata_tags -metadata com.android.capture.fps=0.5 phone.mp4");
  EXPECT_EQ(scan_video("two.mp4").medium, Medium::video);
  EXPECT_EQ(scan_video("one.mp4").medium, Medium::time_lapse);
  EXPECT_EQ(scan_video("phone.mp4").medium, Medium::time_lapse);
  EXPECT_EQ(scan_video("phone.mp4").frames[10].time_s, 20);
  EXPECT_EQ(scan_video("two.mp4", {.interval_s = 30}).frames[2].time_s, 60);
}

TEST_F(Video, RewritingKeepsTheSoundAndNothingElse) {
  ffmpeg(kScene + "-frames:v 1 cover.jpg");
  std::ofstream("words.srt") << "1\n00:00:00,000 --> 00:00:01,000\nsecret\n";
  ffmpeg(kScene + kSound +
         "-i cover.jpg -i words.srt -map 0 -map 1 -map 2 -map 3 -c:v:0 libopenh264 -c:v:1 copy "
         "-disposition:v:1 attached_pic -c:s mov_text -metadata location=+41.4+002.1/ -metadata title=secret a.mp4");
  const auto sound = [](const std::string& file) { return ffmpeg("-i " + file + " -vn -sn -f s16le -"); };
  EXPECT_TRUE(copied("a.mp4", "copy.mp4").sound);
  EXPECT_TRUE(sound("copy.mp4") == sound("a.mp4"));
  EXPECT_EQ(probe("copy.mp4", "-show_entries stream=codec_name,start_time:format_tags=location,title"),
            "h264,0.000000\naac,0.000000\n\n");

  EXPECT_FALSE(copied("a.mp4", "silent.mp4", {.sound = false}).sound);
  EXPECT_EQ(probe("silent.mp4", "-show_entries stream=codec_name"), "h264\n");
  EXPECT_FALSE(copied("silent.mp4", "copy.mp4").sound);
}

TEST_F(Video, WhatIsLeftOutGoesWithItsSound) {
  // Silence, but for the second that goes and a note at 2.5 s.
  ffmpeg(kScene + "-f lavfi -i \"aevalsrc='(between(t,1,1.999)+gte(t,2.5))*sin(3000*t)':d=3:s=8000:n=80\"" + kH264 +
         "-c:a pcm_u8 a.mkv");
  Pictures kept = all_frames("a.mkv");
  kept.erase(kept.begin() + 30, kept.begin() + 60);
  for (const std::string file : {"cut.mov", "cut.mp4"}) {  // The second cannot hold this sound as it is.
    const WrittenVideo written = copied("a.mkv", file, {.left_out = {{30, 60}}});
    EXPECT_NEAR(written.duration_s, 2, 0.002);
    EXPECT_EQ(notices(written).find("from pcm_u8 to AAC") != std::string::npos, file == "cut.mp4");
    expect_alike(all_frames(file), kept);
    const std::string sound = ffmpeg("-i " + file + " -vn -ar 8000 -f s8 -");
    const auto note = std::ranges::find_if(sound, [](signed char sample) { return sample > 30; });
    EXPECT_NEAR((note - sound.begin()) / 8000.0, 1.5, 0.025) << file;
    EXPECT_NEAR(sound.size() / 8000.0, 2, 0.04) << file;
  }
  EXPECT_THROW(copied("a.mkv", "none.mkv", {.left_out = {{0, 90}}}), Error);
}

TEST_F(Video, EditsReachTheFileAndNotTheDecoder) {
  ffmpeg(kScene + kH264 + "a.mp4");
  const cv::Scalar colour(40, 60, 200);
  const auto paint = [&, next = 0](VideoFrame& frame) mutable {
    EXPECT_EQ(frame.number, next++);
    if (frame.number != 10) return;
    const cv::Scalar coded = frame.planes.coding.coded(colour);
    frame.planes.luma = coded[0], frame.planes.blue = coded[1], frame.planes.red = coded[2];
  };
  rewrite_video(scan_video("a.mp4"), "painted.mp4", paint);
  const Pictures before = all_frames("a.mp4"), after = all_frames("painted.mp4");
  EXPECT_LT(difference(after[10], cv::Mat(96, 160, CV_8UC3, colour)), 1.5);
  for (const int frame : {9, 11, 89}) EXPECT_GT(cv::PSNR(before[frame], after[frame]), 38);

  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  rewrite_video(scan_video("a.mp4"), "again.mp4", paint);
  output_of("cmp painted.mp4 again.mp4");
}

TEST_F(Video, AFailedWriteLeavesNothing) {
  ffmpeg(kScene + kSound + kH264 + "a.mp4");
  fs::create_symlink("a.mp4", "link.mp4");
  EXPECT_THROW(copied("a.mp4", "link.mp4"), UsageError);
  EXPECT_THROW(copied("a.mp4", "copy.gif"), UsageError);
  EXPECT_THROW(copied("a.mp4", "absent/copy.mp4"), Error);
  const auto fail = [](VideoFrame& frame) {
    if (frame.number == 50) throw Error("stopped");
  };
  EXPECT_THROW(rewrite_video(scan_video("a.mp4"), "copy.mp4", fail), Error);
  EXPECT_EQ(std::distance(fs::directory_iterator("."), {}), 2);
}

TEST_F(Video, PicturesBecomeAVideo) {
  const auto picture = [](int frame) {
    return cv::Mat(48, 70, CV_8UC3, cv::Scalar(20 * frame, 255, 200 - 20 * frame));
  };
  write_video("made.mp4", 3, 12.5, picture);
  expect_alike(played("made.mp4", {70, 48}), {picture(0), picture(1), picture(2)});
  EXPECT_EQ(probe("made.mp4", "-show_entries stream=avg_frame_rate,duration"), "25/2,0.240000\n");

  const WrittenVideo huge =
      write_video("huge.mp4", 1, 1, [](int) { return cv::Mat(2988, 5312, CV_8UC3, cv::Scalar()); });
  EXPECT_PRED_FORMAT2(IsSubstring, "reduced from 5312x2988 to 4096x2304", notices(huge));
}

TEST(VideoColours, AgreeWithTheFormulaAtEveryWidth) {
  cv::RNG random(2);
  for (int width = 1; width < 70; ++width) {
    const ColourCoding coding{.full_range = width % 2 == 0};
    const cv::Size size(width, 3);
    Planes planes{cv::Mat(size, CV_8U), cv::Mat(halved(size), CV_8U), cv::Mat(halved(size), CV_8U), coding};
    for (const cv::Mat& plane : {planes.luma, planes.blue, planes.red}) random.fill(plane, cv::RNG::UNIFORM, 0, 256);
    const cv::Mat bgr = to_bgr(planes);
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < width; ++x) {
        const double luma = (planes.luma.at<uchar>(y, x) - coding.black()) / coding.luma_span();
        const double u = (planes.blue.at<uchar>(y / 2, x / 2) - 128) / coding.chroma_span();
        const double v = (planes.red.at<uchar>(y / 2, x / 2) - 128) / coding.chroma_span();
        const cv::Vec3d exact(luma + 1.8556 * u, luma - 0.1873 * u - 0.4681 * v, luma + 1.5748 * v);
        for (int channel = 0; channel < 3; ++channel)
          ASSERT_NEAR(bgr.at<cv::Vec3b>(y, x)[channel], std::clamp(255 * exact[channel], 0.0, 255.0), 0.6);
      }
  }
}

TEST_F(Video, CamerasFilesGiveTheirExpectedFrames) {
  std::ifstream table(kSamples / "expected.csv");
  if (!table) GTEST_SKIP() << "needs the format samples in ../shared";
  int videos = 0;
  for (std::string line; std::getline(table, line);) {
    std::istringstream row(line);
    std::array<std::string, 9> cells;
    for (std::string& cell : cells) std::getline(row, cell, ',');
    const auto& [name, role, width, height, turn, start, source, frames, duration] = cells;
    if (role != "video") continue;
    SCOPED_TRACE(name);
    ++videos;
    const Recording recording = read_video(kSamples / name).recording;
    EXPECT_EQ(recording.frames.size(), std::stoi(frames));
    EXPECT_FALSE(recording.truncated);
    if (source.ends_with(".npy")) continue;  // Its time is in a file beside it.
    EXPECT_EQ(recording.frames[0].time_s, find_date_and_time(start.substr(0, 19)).value_or(0));

    const auto pixels = open_frames(recording);
    EXPECT_EQ(pixels->read(0, 64).full_size, cv::Size(std::stoi(width), std::stoi(height)));
    const Pictures in_order = all_frames(kSamples / name, 64);
    cv::RNG random(3);
    for (std::size_t jump = 0; jump < in_order.size() / 8; ++jump) {
      const int frame = random.uniform(0, static_cast<int>(in_order.size()));
      EXPECT_EQ(difference(pixels->read(frame, 64).bgr, in_order[frame]), 0) << frame;
    }
    if (in_order.size() > 40) continue;
    copied(kSamples / name, "copy.mp4");
    EXPECT_EQ(read_video("copy.mp4").recording.frames.back().time_s, recording.frames.back().time_s);
    EXPECT_EQ(read_video("copy.mp4").in_utc, read_video(kSamples / name).in_utc);
  }
  EXPECT_GE(videos, 15);
}

}  // namespace
}  // namespace egotrack
