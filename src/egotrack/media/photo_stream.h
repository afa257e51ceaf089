#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "egotrack/media/card.h"

namespace egotrack {

// Some photos of one card, in the order of their names.
using CardPhotos = std::vector<const CardFile*>;

CardPhotos photos_of(const Card& card);

// A frame for each photo, in their order, with its time on the camera's clock.
Take take_in_name_order(const CardPhotos& photos, const CameraSettings& given, const Zone& assumed = {});

// The photos as one stream, in time order and on the camera's clock. A damaged photo is listed like any other. The
// recording has the card's folder, and no name. Finish it with on_wearers_clock(), under the same settings.
Take take_of(const Card& card, const CardPhotos& photos, const CameraSettings& given = {}, const Zone& assumed = {});

// All the photos in a folder and its sub-folders as one recording, or the one photo at `path`. The recording is named
// after it. Throws Error if it cannot be read or holds no photo.
Recording scan_photo_stream(const std::filesystem::path& path);

// Photos that make one recording.
struct PhotoStream {
  CardPhotos photos;
  std::string folder;  // A sub-folder that holds them all, as CardFile::folder() gives it.
  std::string label;   // Tells it from the other streams of that folder: a camera, a date, or both.
};

// One stream, unless that would shuffle two cameras or two undated days together, or hold a week on a clock that has
// since changed its zone.
std::vector<PhotoStream> sort_into_streams(const CardPhotos& photos, const CameraSettings& given);

}  // namespace egotrack
