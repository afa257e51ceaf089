// The parsers of pupil_formats.h for JSON and for plain rows of numbers.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <format>
#include <nlohmann/json.hpp>

#include "egotrack/media/pupil_formats.h"

namespace egotrack::pupil {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "Pupil's files are little-endian.");

// So that the difference of any two times still fits.
constexpr double kLatestS = 4.5e9;

Error damaged_file(const fs::path& file, std::string_view problem) {
  return Error(std::format("{}: {}. Copy it from the recording again.", file.string(), problem));
}

template <typename Number>
std::vector<Number> numbers_in(std::string_view bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
  return numbers;
}

}  // namespace

std::optional<Nanoseconds> from_seconds(double time_s) {
  return std::abs(time_s) < kLatestS ? std::optional(std::llround(time_s * kNanosecondsPerS)) : std::nullopt;
}

RecordingStart parse_info(std::string_view bytes, const fs::path& file) {
  const Json info = Json::parse(bytes, nullptr, /*allow_exceptions=*/false);
  const auto seconds = [&](const char* name, double per_s) {
    const auto found = info.find(name);
    return found != info.end() && found->is_number() ? from_seconds(found->get<double>() / per_s) : std::nullopt;
  };
  const auto system = seconds("start_time_system_s", 1), synced = seconds("start_time_synced_s", 1);
  if (system && synced) return {*system / kNanosecondsPerS, *synced};
  if (const auto start = seconds("start_time", kNanosecondsPerS)) return {*start / kNanosecondsPerS, *start};
  throw damaged_file(file, "it does not tell when the recording began");
}

std::vector<Nanoseconds> parse_npy_times(std::string_view bytes, const fs::path& file) {
  constexpr std::string_view kMagic = "\x93NUMPY";
  const std::size_t header_end = bytes.find('\n', kMagic.size() + 4);  // After the version and the header's length.
  if (!bytes.starts_with(kMagic) || header_end == std::string_view::npos)
    throw damaged_file(file, "it is no NumPy file");
  if (bytes.substr(0, header_end).find("'<f8'") == std::string_view::npos)
    throw damaged_file(file, "its numbers are not 64-bit floats");
  std::vector<Nanoseconds> times;
  for (const double time_s : numbers_in<double>(bytes.substr(header_end + 1))) {
    const std::optional<Nanoseconds> time = from_seconds(time_s);
    if (!time) throw damaged_file(file, std::format("entry {} is no time", times.size() + 1));
    times.push_back(*time);
  }
  return times;
}

std::vector<Nanoseconds> parse_raw_times(std::string_view bytes, const fs::path& file) {
  std::vector<Nanoseconds> times = numbers_in<Nanoseconds>(bytes);
  const auto is_no_time = [](Nanoseconds time) { return !from_seconds(time / kNanosecondsPerS); };
  if (const auto bad = std::ranges::find_if(times, is_no_time); bad != times.end())
    throw damaged_file(file, std::format("entry {} is no time", bad - times.begin() + 1));
  return times;
}

GazeSamples parse_raw_gaze(std::string_view bytes, const std::vector<Nanoseconds>& times, std::string_view worn,
                           const fs::path& file) {
  constexpr std::ptrdiff_t kMostUnpaired = 200;  // A recording that is stopped may have written one file further.
  const std::vector<float> places = numbers_in<float>(bytes);
  if (std::abs(std::ssize(places) / 2 - std::ssize(times)) > kMostUnpaired)
    throw damaged_file(file, std::format("it has {} samples for {} times", places.size() / 2, times.size()));
  GazeSamples gaze{.in_pixels = true};
  for (std::size_t i = 0; i < std::min(places.size() / 2, times.size()); ++i)
    gaze.samples.push_back({times[i], places[2 * i], places[2 * i + 1], i >= worn.size() || worn[i] != 0});
  return gaze;
}

}  // namespace egotrack::pupil
