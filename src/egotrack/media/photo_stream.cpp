#include "egotrack/media/photo_stream.h"

#include <sys/stat.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <ctime>
#include <format>
#include <map>
#include <utility>

#include "egotrack/core/errors.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/timeline.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// In this computer's zone.
std::optional<double> modification_time(const fs::path& file) {
  struct stat status{};
  std::tm local{};
  // Some archives and build tools stamp their files with the start of 1970.
  if (stat(file.c_str(), &status) != 0 || status.st_mtime < kSecondsPerDay) return std::nullopt;
  localtime_r(&status.st_mtime, &local);
  return status.st_mtime + local.tm_gmtoff + status.st_mtim.tv_nsec / 1e9;
}

TimeClues gather_clues(const fs::path& folder, const std::string& file) {
  const fs::path path = folder / file;
  const std::string stem = path.stem().string();
  TimeClues clues{.file = file,
                  .exif = parse_exif(format_of(read_head(path, 16)).read_exif(path)),
                  .name_s = find_date_and_time(stem),
                  .modified_s = modification_time(path)};
  if (!clues.name_s) clues.time_of_day_s = parse_time_of_day(stem);
  return clues;
}

// 000015.jpg may be 15 seconds past midnight or the 15th frame. Counters pass 59, or else rise evenly from a low start.
bool names_are_counters(std::span<const TimeClues> photos) {
  std::vector<int> numbers;
  std::size_t impossible = 0;
  for (const TimeClues& photo : photos) {
    const std::string stem = fs::path(photo.file).stem().string();
    if (photo.name_s || std::min(stem.find_first_not_of("0123456789"), stem.size()) != 6) continue;
    numbers.push_back(std::stoi(stem));
    impossible += !photo.time_of_day_s;
  }
  if (numbers.empty()) return false;
  if (impossible > 1 && 10 * impossible > numbers.size()) return true;
  const auto uneven = [&](int a, int b) { return b - a != numbers[1] - numbers[0]; };
  return std::ranges::max(numbers) < 100 ||
         (numbers.front() < 10000 && std::ranges::adjacent_find(numbers, uneven) == numbers.end());
}

// A folder can give the date that a name lacks: 2015/03/01/161408.jpg.
void take_dates_from_folders(const fs::path& folder, std::span<TimeClues> photos) {
  for (TimeClues& photo : photos) {
    if (!photo.time_of_day_s) continue;
    const std::optional<double> midnight_s = find_final_date((folder / photo.file).parent_path().generic_string());
    if (midnight_s) photo.name_s = *midnight_s + *std::exchange(photo.time_of_day_s, std::nullopt);
  }
}

// Without dates, the days in two sub-folders would be shuffled into one.
void refuse_overlapping_days(const Recording& recording) {
  std::map<fs::path, int> stretches;
  fs::path previous;
  for (const Frame& frame : recording.frames) {
    if (frame.time_source == TimeSource::neighbours) continue;
    const fs::path folder = (recording.folder / frame.file).parent_path();
    if (folder != previous && ++stretches[folder] > 2)
      throw Error(std::format("{} and {} hold undated photos of the same hours: give each day's folder separately",
                              folder.string(), previous.string()));
    previous = folder;
  }
}

}  // namespace

Recording scan_photo_stream(const fs::path& folder) { return scan_photo_stream(find_photos(folder)); }

Recording scan_photo_stream(const PhotoFiles& found) {
  if (found.files.empty()) throw Error(std::format("{} holds video but no photos", found.folder.string()));
  std::vector<TimeClues> photos(found.files.size());
  tbb::parallel_for(std::size_t{0}, photos.size(),
                    [&](std::size_t i) { photos[i] = gather_clues(found.folder, found.files[i]); });
  if (names_are_counters(photos))
    for (TimeClues& photo : photos) photo.time_of_day_s.reset();
  take_dates_from_folders(found.folder, photos);

  Recording recording = arrange_in_time(photos);
  recording.folder = found.folder;
  recording.name = found.name;
  if (!recording.dated) refuse_overlapping_days(recording);
  return recording;
}

}  // namespace egotrack
