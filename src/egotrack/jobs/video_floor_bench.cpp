// The least CPU time that a command could take on a video, for bench/speed.py.
//   video_floor_bench track|follow|redact VIDEO
// It prints JSON with the seconds of one thread: to decode each frame once, for the network calls that the command
// cannot do without, and to encode its copy. EGOTRACK_MODELS chooses the models.

#include <tbb/global_control.h>
#include <unistd.h>

#include <ctime>
#include <format>
#include <functional>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <opencv2/core/utility.hpp>

#include "egotrack/media/video.h"
#include "egotrack/media/video_decoder.h"
#include "egotrack/media/video_writer.h"
#include "egotrack/models/body_detector.h"
#include "egotrack/models/body_embedder.h"
#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_scanner.h"
#include "egotrack/models/model_store.h"
#include "egotrack/models/vit_track.h"

namespace egotrack {
namespace {

double cpu_s(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return 1.0 * (std::clock() - start) / CLOCKS_PER_SEC;
}

// Of a call that is made `rate` times a second, and at most once a frame. A network's time is the same on any picture.
double calls_s(const Recording& video, double rate, const std::function<void()>& call) {
  constexpr int kTimedCalls = 10;
  call();
  const double timed_s = cpu_s([&] {
    for (int i = 0; i < kTimedCalls; ++i) call();
  });
  const double length_s = video.frames.back().time_s - video.frames.front().time_s;
  return timed_s / kTimedCalls * std::clamp<double>(rate * length_s, 1, video.frames.size());
}

// Five looks a second for bodies, at the size that the detector was trained on, and one for faces.
double tracking_s(const Recording& video, const ModelSet& models) {
  const BodyDetector bodies(models);
  const auto faces = load_face_detector(models);
  const auto frames = open_frames(video);
  const Picture for_bodies = frames->read(0, BodyDetector::kTrainedSide);
  const Picture for_faces = frames->read(0, faces->long_side());
  return calls_s(video, 5, [&] { bodies.detect(for_bodies); }) + calls_s(video, 1, [&] { faces->detect(for_faces); });
}

// Ten turns of VitTrack a second, and three checks of the clothes.
double following_s(const Recording& video, const ModelSet& models) {
  const VitTrack vit(models, VitTrack::Reach::narrow);
  const BodyEmbedder embedder(models);
  const Picture picture = open_frames(video)->read(0, 640);
  Detection target{picture.whole().grown(0.2)};
  const VitTrack::Pattern pattern = VitTrack::pattern_of(picture, target.box);
  return calls_s(video, 10, [&] { vit.find(picture, pattern, target.box); }) +
         calls_s(video, 3, [&] { embedder.embed(picture, target); });
}

// A small look for faces at every frame, and five a second at up to 1920 pixels.
double redacting_s(const Recording& video, const ModelSet& models) {
  constexpr float kSureScore = 0.9F;
  constexpr double kEveryFrame = 1e9;
  const FaceScanner scanner(models);
  const auto frames = open_frames(video);
  const Picture small = frames->read(0, 320), large = frames->read(0, 1920);
  return calls_s(video, kEveryFrame, [&] { scanner.scan(small.bgr, kSureScore); }) +
         calls_s(video, 5, [&] { scanner.scan(large.bgr, kSureScore); });
}

double decoding_s(const std::filesystem::path& file) {
  const VideoIndex index = index_video(file);
  VideoDecoder decoder(index);
  return cpu_s([&] {
    for (int frame = 0; frame < index.frame_count(); ++frame) decoder.decode(frame);
  });
}

double rewriting_s(const Recording& video) {
  const auto copy = std::filesystem::temp_directory_path() / std::format("video_floor_{}.mp4", getpid());
  const double spent_s = cpu_s([&] { rewrite_video(video, copy, [](VideoFrame&) {}); });
  std::filesystem::remove(copy);
  return spent_s;
}

nlohmann::ordered_json floor_of(const std::vector<std::string>& words) {
  const std::map<std::string, decltype(&tracking_s)> networks_of{
      {"track", tracking_s}, {"follow", following_s}, {"redact", redacting_s}};
  if (words.size() != 2 || !networks_of.contains(words[0]))
    throw std::invalid_argument("usage: video_floor_bench track|follow|redact VIDEO");
  const Recording video = scan_video(words[1]);
  const double decoding = decoding_s(words[1]), networks = networks_of.at(words[0])(video, open_models(""));
  const double encoding = words[0] == "redact" ? std::max(rewriting_s(video) - decoding, 0.0) : 0;
  return {{"frames", video.frames.size()},
          {"decoding_s", decoding},
          {"networks_s", networks},
          {"encoding_s", encoding},
          {"floor_s", decoding + networks + encoding}};
}

}  // namespace
}  // namespace egotrack

int main(int count, char** arguments) try {
  cv::setNumThreads(0);
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  std::cout << egotrack::floor_of({arguments + 1, arguments + count}) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
