#include "egotrack/media/photo_stream.h"

#include <algorithm>
#include <format>
#include <map>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

// Empty unless it took most of the photos.
std::string main_camera(const CardPhotos& photos) {
  std::map<std::string_view, std::size_t> counts;
  for (const CardFile* photo : photos) {
    if (2 * ++counts[photo->camera] > photos.size()) return photo->camera;
  }
  return "";
}

}  // namespace

CardPhotos photos_of(const Card& card) {
  CardPhotos photos;
  for (const CardFile& file : card.files) {
    if (file.role == Role::photo) photos.push_back(&file);
  }
  return photos;
}

Take take_in_name_order(const CardPhotos& photos, const CameraSettings& given, const Zone& assumed) {
  std::vector<TimeClues> clues;
  clues.reserve(photos.size());
  for (const CardFile* photo : photos) clues.push_back(photo->clues);
  return time_photos(clues, zone_of(given, assumed), given.interval_s ? Doubtful::ignored : Doubtful::believed);
}

Take take_of(const Card& card, const CardPhotos& photos, const CameraSettings& given, const Zone& assumed) {
  Take take = take_in_name_order(photos, given, assumed);
  Recording& recording = take.recording;
  recording.folder = card.folder;
  recording.camera = main_camera(photos);
  for (std::size_t i = 0; i < photos.size(); ++i) recording.frames[i].turn = photos[i]->turn;
  std::ranges::stable_sort(recording.frames, {}, &Frame::time_s);
  return take;
}

Recording scan_photo_stream(const std::filesystem::path& path) {
  const Card card = read_card(path);
  const CardPhotos photos = photos_of(card);
  if (photos.empty()) throw Error(std::format("{} holds video but no photos", path.string()));
  Recording recording = on_wearers_clock(take_of(card, photos), {});
  recording.name = is_directory(path) ? card.folder.filename() : path.stem();
  return recording;
}

}  // namespace egotrack
