#include "egotrack/media/card.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <chrono>
#include <format>
#include <map>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/photo_source.h"
#include "egotrack/media/video.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// In this computer's zone, by which it reads the local times of a card's file system.
std::optional<double> modification_time(const fs::path& file) {
  std::error_code unreadable;
  const auto modified = std::chrono::file_clock::to_sys(fs::last_write_time(file, unreadable));
  const double utc_s = std::chrono::duration<double>(modified.time_since_epoch()).count();
  // Some archives and build tools stamp their files with the start of 1970.
  if (unreadable || utc_s < kSecondsPerDay) return std::nullopt;
  return utc_s + Zone().offset_s(utc_s);
}

PhotoHeader header_of(const fs::path& file) { return format_of(read_head(file, 16)).read_header(file); }

PictureShape upright_shape(const PhotoHeader& header, int orientation) {
  constexpr int kTurns[] = {0, 0, 180, 180, 270, 90, 90, 270};
  constexpr bool kMirrored[] = {false, true, false, true, true, false, true, false};
  if (header.ignores_exif) return header.shape;
  PictureShape shape{header.shape.width, header.shape.height, kTurns[orientation - 1], kMirrored[orientation - 1]};
  if (shape.turn % 180 != 0) std::swap(shape.width, shape.height);
  return shape;
}

void gather_clues(const fs::path& folder, CardFile& photo) {
  const fs::path path = folder / photo.path;
  const PhotoHeader header = header_of(path);
  const std::string stem(photo.stem());
  TimeClues& clues = photo.clues = {.file = photo.path,
                                    .exif = parse_exif(header.exif, header.xmp),
                                    .name_s = find_date_and_time(stem),
                                    .modified_s = modification_time(path)};
  if (!clues.name_s) {
    clues.name_s = parse_unix_time(stem);
    clues.name_in_utc = clues.name_s.has_value();
  }
  if (!clues.name_s) clues.time_of_day_s = parse_time_of_day(stem);
  photo.shape = upright_shape(header, clues.exif.orientation);
  photo.camera = clues.exif.make;
  photo.device = clues.exif.model + clues.exif.serial;
}

// 000015.jpg may be 15 seconds past midnight or the 15th frame. Counters pass 59, or else rise evenly from a low start.
bool names_are_counters(const std::vector<CardFile*>& photos) {
  std::vector<int> numbers;
  std::size_t impossible = 0;
  for (const CardFile* photo : photos) {
    const std::string stem(photo->stem());
    if (photo->clues.name_s || std::min(stem.find_first_not_of("0123456789"), stem.size()) != 6) continue;
    numbers.push_back(std::stoi(stem));
    impossible += !photo->clues.time_of_day_s;
  }
  if (numbers.empty()) return false;
  if (impossible > 1 && 10 * impossible > numbers.size()) return true;
  const auto uneven = [&](int a, int b) { return b - a != numbers[1] - numbers[0]; };
  return std::ranges::max(numbers) < 100 ||
         (numbers.front() < 10000 && std::ranges::adjacent_find(numbers, uneven) == numbers.end());
}

// A folder can give the date that a name lacks: 2015/03/01/161408.jpg.
void settle_times_of_day(const fs::path& folder, const std::vector<CardFile*>& photos) {
  const bool counters = names_are_counters(photos);
  const std::optional<double> midnight_s = find_final_date(folder.generic_string());
  for (CardFile* photo : photos) {
    TimeClues& clues = photo->clues;
    if (!counters && midnight_s && clues.time_of_day_s) clues.name_s = *midnight_s + *clues.time_of_day_s;
    if (counters || midnight_s) clues.time_of_day_s.reset();
  }
}

void read_headers(Card& card) {
  std::map<std::string_view, std::vector<CardFile*>> by_folder;
  for (CardFile& file : card.files) {
    if (file.role == Role::photo) by_folder[file.folder()].push_back(&file);
  }
  tbb::parallel_for_each(card.files, [&](CardFile& file) {
    if (file.role == Role::photo) gather_clues(card.folder, file);
  });
  for (const auto& [folder, photos] : by_folder) settle_times_of_day((card.folder / folder).parent_path(), photos);
}

void list_plain_videos(Card& card) {
  std::set<std::string> claimed;
  for (const CardVideo& video : card.videos) claimed.insert(video.files.begin(), video.files.end());
  for (const CardFile& file : card.files) {
    if (file.role != Role::video || claimed.contains(file.path)) continue;
    card.videos.push_back({{file.path}, [path = card.folder / file.path] { return read_video(path); }});
  }
  std::map<std::string_view, std::size_t> place;
  for (const CardFile& file : card.files) {
    if (file.role == Role::video) place.emplace(file.path, place.size());
  }
  std::ranges::sort(card.videos, {}, [&](const CardVideo& video) { return place[video.files.front()]; });
}

Card identified(Card card) {
  read_headers(card);
  show_to_cameras(card);
  list_plain_videos(card);
  return card;
}

// The user's word counts for more than any camera's: a video that is named is read.
Card card_of_video(const fs::path& folder, const std::string& name) {
  Card card = list_folder(folder, Depth::one_folder);
  std::erase_if(card.files, [&](const CardFile& file) { return file.role == Role::photo; });
  show_to_cameras(card);
  std::erase_if(card.videos, [&](const CardVideo& video) { return std::ranges::count(video.files, name) == 0; });
  const std::vector<std::string> parts = card.videos.empty() ? std::vector{name} : card.videos.front().files;
  card.files.clear();
  for (const std::string& part : parts) card.files.push_back({part, Role::video});
  list_plain_videos(card);
  return card;
}

Card card_of_file(const fs::path& file) {
  const Role role = role_by_extension(file);
  if ((role != Role::photo && role != Role::video) || !fs::is_regular_file(file))
    throw Error(std::format("{} is not a photo or a video: give one, or a folder of them", file.string()));
  const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
  if (role == Role::video) return card_of_video(folder, file.filename());
  return identified({.folder = folder, .files = {{file.filename(), Role::photo}}});
}

Card card_of_folder(const fs::path& folder) {
  Card card = identified(list_folder(folder));
  if (!card.videos.empty() || std::ranges::count(card.files, Role::photo, &CardFile::role) > 0) return card;
  throw Error(
      std::format("{} holds no photos or videos: give a folder of JPEG, PNG, HEIC, WebP, TIFF, BMP or video files",
                  folder.string()));
}

}  // namespace

Card read_card(const fs::path& path) {
  try {
    if (!fs::exists(path))
      throw Error(std::format("{} does not exist: give a video or a folder of photos", path.string()));
    return fs::is_directory(path) ? card_of_folder(path) : card_of_file(path);
  } catch (const fs::filesystem_error& error) {
    throw Error(std::format("{} cannot be read ({}): check its permissions",
                            (error.path1().empty() ? path : error.path1()).string(), error.code().message()));
  }
}

PictureShape photo_shape(const fs::path& file) {
  const PhotoHeader header = header_of(file);
  PictureShape shape = upright_shape(header, parse_exif(header.exif).orientation);
  if (shape.width > 0) return shape;
  const cv::Size size = read_photo(file, 1).full_size;
  return {size.width, size.height, shape.turn, shape.mirrored};
}

}  // namespace egotrack
