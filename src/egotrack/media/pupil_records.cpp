// Core's gaze.pldata, which is MessagePack. nlohmann's reader refuses it, as some of its maps have numbers for keys.
#include <bit>
#include <format>

#include "egotrack/media/pupil_formats.h"

namespace egotrack::pupil {
namespace {

// One value, less any that are nested in it.
struct Packed {
  std::size_t nested = 0;  // The values that follow and belong to it. A map's keys count.
  std::string_view bytes;  // Of a string, or of binary data.
  std::optional<double> number;
};

class PackedReader {
 public:
  explicit PackedReader(std::string_view bytes) : rest_(bytes) {}

  std::size_t bytes_left() const { return rest_.size(); }
  // Once it has, all that it gives is empty.
  bool ran_out() const { return ran_out_; }

  Packed next() {
    const std::uint64_t kind = big_endian(1);
    const auto width = [&](std::uint64_t narrowest) { return 1 << (kind - narrowest); };
    if (ran_out_) return {};
    if (kind <= 0x7f || kind >= 0xe0) return {.number = static_cast<std::int8_t>(kind)};
    if (kind <= 0x8f) return {2 * (kind & 0xf)};
    if (kind <= 0x9f) return {kind & 0xf};
    if (kind <= 0xbf) return {.bytes = take(kind & 0x1f)};
    if (kind <= 0xc3) return {};  // Nil, false and true.
    if (kind <= 0xc6) return {.bytes = take(big_endian(width(0xc4)))};
    if (kind <= 0xc9) return {.bytes = take(big_endian(width(0xc7)) + 1)};  // Extensions, after a byte for their type.
    if (kind == 0xca) return {.number = std::bit_cast<float>(static_cast<std::uint32_t>(big_endian(4)))};
    if (kind == 0xcb) return {.number = std::bit_cast<double>(big_endian(8))};
    if (kind <= 0xcf) return {.number = big_endian(width(0xcc))};
    if (kind <= 0xd3) return {.number = signed_number(width(0xd0))};
    if (kind <= 0xd8) return {.bytes = take(width(0xd4) + 1)};
    if (kind <= 0xdb) return {.bytes = take(big_endian(width(0xd9)))};
    if (kind <= 0xdd) return {big_endian(2 * width(0xdc))};
    return {2 * big_endian(2 * width(0xde))};
  }

  void pass(std::size_t values) {
    for (; values > 0 && !ran_out_; --values) values += next().nested;
  }

 private:
  std::string_view take(std::size_t count) {
    ran_out_ |= count > rest_.size();
    if (ran_out_) return {};
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t big_endian(int count) {
    std::uint64_t number = 0;
    for (const unsigned char byte : take(count)) number = number << 8 | byte;
    return number;
  }

  std::int64_t signed_number(int count) {
    const int unused_bits = 64 - 8 * count;
    return static_cast<std::int64_t>(big_endian(count) << unused_bits) >> unused_bits;
  }

  std::string_view rest_;
  bool ran_out_ = false;
};

// It stops at the last number that it needs, as most of a message is the pupils that the gaze was made from.
std::optional<GazeSample> sample_in_message(std::string_view message) {
  PackedReader reader(message);
  std::optional<double> time_s, confidence, x, y;
  for (std::size_t left = reader.next().nested; left >= 2 && !reader.ran_out(); left -= 2) {
    const std::string_view key = reader.next().bytes;
    const Packed value = reader.next();
    if (key == "timestamp") time_s = value.number;
    if (key == "confidence") confidence = value.number;
    if (key == "norm_pos" && value.nested == 2) {
      x = reader.next().number;
      y = reader.next().number;
    } else {
      reader.pass(value.nested);
    }
    if (const auto time = time_s && confidence && x && y ? from_seconds(*time_s) : std::nullopt)
      return GazeSample{*time, static_cast<float>(*x), static_cast<float>(1 - *y), *confidence >= kLeastConfidence};
  }
  return {};
}

}  // namespace

// A record is an array of two: a topic, and the bytes of a message.
std::size_t parse_gaze_records(std::string_view bytes, GazeSamples& gaze, const std::filesystem::path& file) {
  constexpr std::size_t kLongestRecord = 1'000'000;
  for (PackedReader reader(bytes);;) {
    const std::size_t left = reader.bytes_left();
    const bool is_pair = reader.next().nested == 2;
    reader.pass(1);
    const std::string_view message = reader.next().bytes;
    if (left == 0 || (is_pair && reader.ran_out() && left <= kLongestRecord)) return bytes.size() - left;
    const std::optional<GazeSample> sample = is_pair ? sample_in_message(message) : std::nullopt;
    if (!sample) {
      throw Error(std::format("{}: record {} is damaged, or holds no gaze. Copy it from the recording again.",
                              file.string(), gaze.samples.size() + 1));
    }
    gaze.samples.push_back(*sample);
  }
}

}  // namespace egotrack::pupil
