// The parsers of pupil_formats.h for files that are no tables.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <format>
#include <nlohmann/json.hpp>
#include <utility>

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
  if (!numbers.empty()) std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(Number));
  return numbers;
}

std::size_t big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

// Takes a MessagePack string or run of bytes off the front. Nothing if it is not all there.
std::optional<std::string_view> take_packed_bytes(std::string_view& bytes, const fs::path& file) {
  constexpr std::size_t kLongestRecord = 1 << 20;
  if (bytes.empty()) return {};
  const unsigned char kind = bytes[0];
  const bool short_string = (kind & 0xe0) == 0xa0, binary = 0xc4 <= kind && kind <= 0xc6;
  if (!short_string && !binary && !(0xd9 <= kind && kind <= 0xdb)) throw damaged_file(file, "a record is damaged");
  const std::size_t header = short_string ? 1 : 1 + (1 << (kind - (binary ? 0xc4 : 0xd9)));
  if (bytes.size() < header) return {};
  const std::size_t size = short_string ? kind & 0x1f : big_endian(bytes.substr(1, header - 1));
  if (size > kLongestRecord) throw damaged_file(file, "a record is over the limit of 1 MB");
  if (bytes.size() < header + size) return {};
  return std::exchange(bytes, bytes.substr(header + size)).substr(header, size);
}

// Picks four numbers from a record of gaze, and stops there: most of a record is the pupils that it was made from.
class GazeRecord : public nlohmann::json_sax<Json> {
 public:
  std::optional<GazeSample> sample() const {
    const std::optional<Nanoseconds> time = time_s_ ? from_seconds(*time_s_) : std::nullopt;
    if (!time || !confidence_ || !y_) return {};
    return GazeSample{*time, static_cast<float>(*x_), static_cast<float>(1 - *y_), *confidence_ >= kLeastConfidence};
  }

  bool number_float(double number, const std::string& /*text*/) override {
    if (depth_ == 1 && key_ == "timestamp") time_s_ = number;
    if (depth_ == 1 && key_ == "confidence") confidence_ = number;
    if (depth_ == 2 && key_ == "norm_pos") (x_ ? y_ : x_) = number;
    return !(time_s_ && confidence_ && y_);
  }
  bool number_integer(std::int64_t number) override { return number_float(number, {}); }
  bool number_unsigned(std::uint64_t number) override { return number_float(number, {}); }
  bool key(std::string& name) override {
    if (depth_ == 1) key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return ++depth_ < kDeepest; }
  bool start_array(std::size_t /*size*/) override { return ++depth_ < kDeepest; }
  bool end_object() override { return --depth_ > 0; }
  bool end_array() override { return --depth_ > 0; }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool string(std::string& /*text*/) override { return true; }
  bool binary(binary_t& /*bytes*/) override { return true; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& /*cause*/) override {
    return false;
  }

 private:
  static constexpr int kDeepest = 16;

  int depth_ = 0;
  std::string key_;
  std::optional<double> time_s_, confidence_, x_, y_;
};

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

// A record is MessagePack's array of two: a topic, and the bytes of another message.
std::size_t parse_gaze_records(std::string_view bytes, GazeSamples& gaze, const fs::path& file) {
  for (std::string_view rest = bytes;;) {
    const std::size_t taken = bytes.size() - rest.size();
    if (rest.empty()) return taken;
    if (!rest.starts_with('\x92')) throw damaged_file(file, "a record is damaged");
    rest.remove_prefix(1);
    const auto message = take_packed_bytes(rest, file) ? take_packed_bytes(rest, file) : std::nullopt;
    if (!message) return taken;
    GazeRecord record;
    Json::sax_parse(*message, &record, Json::input_format_t::msgpack);
    const std::optional<GazeSample> sample = record.sample();
    if (!sample) throw damaged_file(file, std::format("record {} holds no gaze", gaze.samples.size() + 1));
    gaze.samples.push_back(*sample);
  }
}

}  // namespace egotrack::pupil
