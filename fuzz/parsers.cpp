// fuzz_parsers --target=NAME [libFuzzer's options] [CORPUS...]
// Whatever a parser is given, it returns or throws Error. Without a target, this lists them.

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <string>

#include "egotrack/core/text_table.h"
#include "egotrack/exchange/event_table.h"
#include "egotrack/exchange/intervals.h"
#include "egotrack/exchange/mot.h"
#include "egotrack/exchange/sequence_info.h"
#include "egotrack/jobs/camera_options.h"
#include "egotrack/jobs/exclusion_rules.h"
#include "egotrack/jobs/follow_words.h"
#include "egotrack/media/camera_logs.h"
#include "egotrack/media/exif.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/pupil_formats.h"
#include "egotrack/media/whole_photo.h"
#include "egotrack/media/written_time.h"
#include "egotrack/redact/extra_boxes.h"

namespace egotrack {
namespace {

using Bytes = const std::string&;

constexpr const char* kFile = "input";

const char* as_file(Bytes bytes) {
  std::ofstream(kFile, std::ios::binary) << bytes;
  return kFile;
}

void require(bool holds) {
  if (!holds) std::abort();
}

// One's refusal does not keep the bytes from the next.
void each(const auto&... parsers) {
  const auto attempt = [](const auto& parse) {
    try {
      parse();
    } catch (const Error& error) {
      require(*error.what() != '\0');
    }
  };
  (attempt(parsers), ...);
}

std::pair<std::string, std::string> first_line_and_rest(Bytes bytes) {
  const std::size_t end = std::min(bytes.find('\n'), bytes.size());
  return {bytes.substr(0, end), bytes.substr(std::min(end + 1, bytes.size()))};
}

void mot(Bytes bytes) {
  for (const MotRow& row : read_mot(as_file(bytes))) require(row.frame >= 0 && std::isfinite(row.box.area()));
}

void events(Bytes bytes) {
  const Recording day{.name = "day", .frames = {{"a.jpg"}, {"b.jpg"}, {"late/b.jpg"}, {"late/c.jpg"}}};
  for (int end = 0; const Event& event : read_events(as_file(bytes), day))
    require(std::exchange(end, event.end) <= event.begin && event.size() > 0 && event.end <= 4);
}

void sequence_info(Bytes bytes) {
  if (const auto info = read_sequence_info(as_file(bytes))) require(info->frames > 0 && info->frames_per_s > 0);
}

void extra_boxes(Bytes bytes) {
  const std::vector<std::string> inputs{"a.jpg", "walk.mp4"};
  const std::vector<Frame> frames{{"walk.mp4", 0}, {"walk.mp4", 0.5}, {"walk.mp4", 1}};
  const std::vector<redaction::Moment> moments(frames.size(), {.size = {640, 480}});
  std::vector<std::vector<redaction::Mask>> masks(frames.size());
  redaction::ExtraBoxes(as_file(bytes), inputs).add_masks("walk.mp4", frames, moments, masks);
}

void intervals(Bytes bytes) { parse_interval_table(bytes, kFile); }
void elan(Bytes bytes) { parse_eaf(bytes, kFile); }

void written_times(Bytes text) {
  for (const auto parse : {find_date_and_time, find_final_date, parse_time_of_day, parse_unix_time, parse_zone})
    require(std::isfinite(parse(text).value_or(0)));
  parse_spelled_time(text);
}

void typed_words(Bytes bytes) {
  const auto [word, other] = first_line_and_rest(bytes);
  each([&] { box_text(parse_box(word)); }, [&] { moment_text(parse_moment(word)); },
       [&] { describe(std::vector{clock_range(word, other)}); }, [&] { with_options({}, {.zone = word}); },
       [&] { with_options({}, {.clock_offset = word}); }, [&] { with_options({}, {.interval = word}); },
       [&] { with_options({}, {.rotate = word}); });
}

void exif(Bytes bytes) {
  for (const Exif& found : {parse_exif(bytes), parse_exif({}, bytes)})
    require(1 <= found.orientation && found.orientation <= 8 && std::isfinite(found.taken_s.value_or(0)));
}

// The decoders are others' code, so only small pictures are given to them.
void photo(Bytes bytes) {
  const PictureShape shape = format_of(bytes).read_header(as_file(bytes)).shape;
  if (shape.width > 0 && 1.0 * shape.width * shape.height < 1e4) read_whole_photo(kFile);
}

void camera_logs(Bytes bytes) {
  each([&] { parse_sensor_csv(bytes, kFile); }, [&] { parse_image_table(bytes, kFile); },
       [&] { require(parse_narrative_turn(bytes, kFile).value_or(0) % 90 == 0); });
}

void pupil_files(Bytes bytes) {
  pupil::GazeSamples gaze;
  each([&] { pupil::parse_info(bytes, kFile); }, [&] { pupil::parse_npy_times(bytes, kFile); },
       [&] { pupil::parse_raw_gaze(bytes, pupil::parse_raw_times(bytes, kFile), bytes, kFile); },
       [&] { require(pupil::parse_gaze_records(bytes, gaze, kFile) <= bytes.size()); });
}

void pupil_tables(Bytes bytes) {
  each([&] { pupil::parse_time_table(bytes, kFile); },
       [&] { pupil::parse_gaze_table(TextTable(kFile, bytes, pupil::kGazeColumns), kFile); });
}

// Each has its seeds in the folder of its name.
const std::map<std::string, void (*)(Bytes)> kTargets{{"camera_logs", camera_logs},
                                                      {"elan", elan},
                                                      {"events", events},
                                                      {"exif", exif},
                                                      {"extra_boxes", extra_boxes},
                                                      {"intervals", intervals},
                                                      {"mot", mot},
                                                      {"photo", photo},
                                                      {"pupil_files", pupil_files},
                                                      {"pupil_tables", pupil_tables},
                                                      {"sequence_info", sequence_info},
                                                      {"typed_words", typed_words},
                                                      {"written_times", written_times}};

void (*target)(Bytes) = nullptr;

}  // namespace
}  // namespace egotrack

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const auto& [name, parse] : egotrack::kTargets) {
    if (*count < 2) std::cout << name << '\n' << std::flush;
    if (*count >= 2 && (*arguments)[1] == "--target=" + name) egotrack::target = parse;
  }
  if (!egotrack::target) std::_Exit(*count < 2 ? 0 : 2);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  egotrack::each([&] { egotrack::target({data, data + size}); });
  return 0;
}
