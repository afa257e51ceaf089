// Phones, and other cameras whose photos tell all in their own EXIF.

#include <map>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/card.h"

namespace egotrack {
namespace {

std::string without_extension(const CardFile& file) { return std::string(file.folder()).append(file.stem()); }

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
      role = role == Role::video || role == Role::moving_photo ? Role::moving_photo : Role::other;
    }
  }
}

}  // namespace egotrack
