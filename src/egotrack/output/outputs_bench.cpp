// Times the tables and the report of a made-up study of 30,000 photos, 300 people and 10,000 tracks.
//   outputs_bench FOLDER
#include <algorithm>
#include <ctime>
#include <format>
#include <iostream>
#include <random>

#include "egotrack/media/pictures.h"
#include "egotrack/output/outputs.h"
#include "egotrack/output/shown_photos.h"

namespace {

using namespace egotrack;

constexpr int kDays = 50, kEventsADay = 25, kPhotosAnEvent = 24, kTracksAnEvent = 8, kPeople = 300;
constexpr int kFaceBytes = 2500, kPhotoBytes = 10000;  // As real ones have.

Analysis made_up_day(int day, std::vector<Person>& persons, std::mt19937& random) {
  Analysis analysis{.recording = {.name = std::format("day{}", day + 1)}};
  for (int frame = 0; frame < kEventsADay * kPhotosAnEvent; ++frame) {
    const double time_s = 1.741e9 + day * 86400 + frame * 30;
    analysis.recording.frames.push_back({std::format("{:06}.jpg", frame), time_s, TimeSource::exif});
    analysis.observations.push_back({.width = 1296, .height = 972, .faces = {{.score = 0.9F}}});
  }
  for (int event = 0; event < kEventsADay; ++event) {
    analysis.events.push_back({event * kPhotosAnEvent, (event + 1) * kPhotosAnEvent});
    for (int count = 0; count < kTracksAnEvent; ++count) {
      Track track{.event = event, .confidence = 0.8F};
      for (int frame = analysis.events.back().begin; frame < analysis.events.back().end; frame += 1 + random() % 7) {
        track.sightings.push_back({frame, {100, 100, 90, 120}, 0.8F, 0});
      }
      persons[random() % kPeople].tracks.push_back({day, static_cast<int>(analysis.tracks.size())});
      analysis.tracks.push_back(std::move(track));
    }
  }
  return analysis;
}

// A plain picture, padded after its end.
std::string made_up_jpeg(cv::Size size, int bytes) {
  std::string jpeg = encode_jpeg(cv::Mat(size, CV_8UC3, cv::Scalar(150, 130, 110)));
  jpeg.resize(bytes);
  return jpeg;
}

KeptPictures kept_of(const Analysis& analysis) {
  KeptPictures kept{.photos = shown_photos(analysis)};
  for (const Track& track : analysis.tracks) {
    std::ranges::transform(track.sightings, std::back_inserter(kept.faces.emplace_back()), &Sighting::frame);
  }
  return kept;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: outputs_bench FOLDER\n";
    return 2;
  }
  std::mt19937 random(1);
  std::vector<Person> persons(kPeople);
  for (int number = 0; Person& person : persons) person.number = ++number;
  std::vector<Analysis> analyses(kDays);
  for (int day = 0; day < kDays; ++day) analyses[day] = made_up_day(day, persons, random);
  const std::string face = made_up_jpeg({kShownFaceSide, kShownFaceSide}, kFaceBytes);
  const std::string photo = made_up_jpeg({kShownPhotoSide, kShownPhotoSide * 3 / 4}, kPhotoBytes);
  const Pictures pictures{.kept = [&](int day) { return kept_of(analyses[day]); },
                          .face = [&](TrackRef, int) { return std::string(face); },
                          .photo = [&](int, int) { return std::string(photo); }};

  std::filesystem::create_directories(argv[1]);
  const std::clock_t start = std::clock();
  const auto summary = write_outputs({.analyses = analyses, .persons = persons, .pictures = pictures}, argv[1]);
  std::cout << std::format("{:.2f} s of CPU time, {} encounters, a report of {:.1f} MB\n",
                           1.0 * (std::clock() - start) / CLOCKS_PER_SEC, summary.encounters,
                           std::filesystem::file_size(summary.report) / 1e6);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
