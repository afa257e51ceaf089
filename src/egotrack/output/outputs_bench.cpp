// Times the tables and the report of a made-up study of 30,000 photos, 300 people and 10,000 tracks.
//   outputs_bench FOLDER
#include <ctime>
#include <format>
#include <iostream>
#include <random>

#include "egotrack/output/outputs.h"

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
  const Pictures pictures{.face = [](TrackRef, int) { return std::string(kFaceBytes, 'f'); },
                          .photo = [](int, int) { return std::string(kPhotoBytes, 'p'); }};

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
