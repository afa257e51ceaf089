#include "egotrack/jobs/footage_likeness.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <fstream>

#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

constexpr double kSameMomentS = 1e-3;

std::vector<std::size_t> likeness_keys(const PhotoFacts& photo) {
  const auto key = [&](const auto& value) { return boost::hash_value(std::pair(photo.stamp.bytes, value)); };
  std::vector keys{key(photo.name()), key(photo.stamp.modified_ns)};
  if (const auto local_s = photo.time.local_s) {
    keys.push_back(key(std::llround(*local_s)));
    keys.push_back(key(std::llround(std::fmod(*local_s, kSecondsPerDay))));
  }
  if (photo.time.utc_s) keys.push_back(key(std::llround(*photo.time.utc_s)));
  return keys;
}

}  // namespace

OwnTime own_time(const Recording& recording, const Frame& frame, bool in_utc) {
  const TimeSource source = frame.time_source;
  if (source != TimeSource::exif && source != TimeSource::name && source != TimeSource::log) return {};
  OwnTime time{.local_s = frame.time_s - recording.given.clock_offset_s.value_or(0), .dated = recording.dated};
  if (in_utc || recording.utc_offset_s) time.utc_s = *time.local_s - recording.utc_offset_s.value_or(0);
  return time;
}

PhotoFacts photo_facts(const Footage& footage, int frame) {
  const Recording& recording = footage.recording;
  return {recording.folder / recording.frames[frame].file, footage.stamps[frame],
          own_time(recording, recording.frames[frame])};
}

std::optional<bool> same_moment(const PhotoFacts& a, const PhotoFacts& b) {
  constexpr double kZoneStepS = 900, kWidestZoneS = 14 * 3600;
  if (!a.time.local_s || !b.time.local_s) return std::nullopt;
  if (a.time.utc_s && b.time.utc_s && std::abs(*a.time.utc_s - *b.time.utc_s) < kSameMomentS) return true;
  double apart_s = *a.time.local_s - *b.time.local_s;
  if (!a.time.dated || !b.time.dated) apart_s = std::remainder(apart_s, kSecondsPerDay);
  if (a.name() == b.name() && a.stamp.bytes == b.stamp.bytes && std::abs(apart_s) <= kWidestZoneS)
    apart_s = std::remainder(apart_s, kZoneStepS);
  return std::abs(apart_s) < kSameMomentS;
}

void PhotoIndex::add(const PhotoFacts& photo, int number) {
  constexpr std::size_t kMostAlike = 16;
  for (const std::size_t key : likeness_keys(photo)) {
    std::vector<int>& numbers = by_key_[key];
    if (numbers.size() < kMostAlike && (numbers.empty() || numbers.back() != number)) numbers.push_back(number);
  }
}

std::vector<int> PhotoIndex::alike(const PhotoFacts& photo) const {
  std::vector<int> numbers;
  for (const std::size_t key : likeness_keys(photo)) {
    if (const auto found = by_key_.find(key); found != by_key_.end())
      numbers.insert(numbers.end(), found->second.begin(), found->second.end());
  }
  return numbers;
}

std::optional<std::size_t> content_mark(const std::filesystem::path& file, std::int64_t bytes) {
  constexpr std::int64_t kSampleBytes = 4096;
  if (bytes < 0) return std::nullopt;
  const std::int64_t length = std::min(bytes, kSampleBytes);
  std::ifstream stream(file, std::ios::binary);
  std::string samples(3 * length, '\0');
  for (int part = 0; part < 3; ++part)
    stream.seekg(part * (bytes - length) / 2).read(samples.data() + part * length, length);
  return stream ? std::optional(std::hash<std::string>{}(samples)) : std::nullopt;
}

}  // namespace egotrack
