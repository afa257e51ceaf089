// Phones, and other cameras whose photos tell all in their own EXIF.

#include <map>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/card.h"
#include "egotrack/media/video.h"

namespace egotrack {
namespace {

std::string without_extension(const CardFile& file) { return std::string(file.folder()).append(file.stem()); }

// A longer video is footage, and the photo its poster. An iPhone's thousands of pairs are not opened to find that out.
bool moves_the_photo(const Card& card, const CardFile& video, const CardFile& photo) {
  constexpr double kLongestMovingPhotoS = 10;
  return photo.camera == "Apple" ||
         read_video_header(card.folder / video.path).value_or(VideoHeader{}).length_s <= kLongestMovingPhotoS;
}

}  // namespace

void claim_phone(Card& card) {
  std::multimap<std::string, CardFile*> beside_photos;
  for (CardFile& file : card.files) {
    if (file.role == Role::video || file.role == Role::unread) beside_photos.emplace(without_extension(file), &file);
  }
  for (CardFile& photo : card.files) {
    if (photo.role != Role::photo) continue;
    if (lower_case(std::string(photo.name())).starts_with("pxl_")) photo.clues.name_in_utc = true;
    // A Live Photo's video and a raw file show what the photo of their name does.
    for (auto [twin, end] = beside_photos.equal_range(without_extension(photo)); twin != end; ++twin) {
      Role& role = twin->second->role;
      if (role == Role::unread) role = Role::other;
      if (role == Role::video && moves_the_photo(card, *twin->second, photo)) role = Role::moving_photo;
    }
  }
}

}  // namespace egotrack
