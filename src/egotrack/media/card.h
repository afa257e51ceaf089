#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "egotrack/core/failed_file.h"
#include "egotrack/media/picture_shape.h"
#include "egotrack/media/take.h"
#include "egotrack/media/timeline.h"

namespace egotrack {

// What a file is to egotrack. Only the first two are footage.
enum class Role {
  photo,
  video,
  thumbnail,     // A small copy of a photo, or a still of a video.
  proxy,         // A small copy of a video.
  moving_photo,  // The seconds of video that a phone keeps beside a photo.
  eye_video,     // It shows the wearer's eye.
  log,           // A camera's times or sensors.
  unread,        // A raw file, or another picture that is not decoded, with no photo of its name beside it.
  hidden,
  other,
};

struct CardFile {
  std::string path;  // Relative to the card's folder, with '/' between its parts.
  Role role = Role::other;
  // For a photo. `clues` has what its header and its name tell, and a camera adds what it alone knows.
  TimeClues clues;
  std::string camera;  // The make, as users call it.
  std::string device;  // Tells two cameras of one make apart, if anything does.
  int turn = 0;        // As a frame's.
  PictureShape shape;  // Before that turn.

  // These three are parts of the path. The folder ends with its '/', unless it is empty.
  std::string_view folder() const { return std::string_view(path).substr(0, path.rfind('/') + 1); }
  std::string_view name() const { return std::string_view(path).substr(folder().size()); }
  std::string_view stem() const { return name().substr(0, name().rfind('.')); }
};

// A video that is more than one plain file: it has chapters, or its times lie beside it.
struct CardVideo {
  std::vector<std::string> files;  // In the order that they play, as CardFile::path gives them.
  // Called only if the recording is wanted, and perhaps after the card is gone. The frames' files are relative to the
  // recording's folder, which is the absolute one of the first file. Throws Error, naming the file, if it has no frame.
  std::function<Take()> read;
};

// The files in a folder and its sub-folders, with the roles that their names give them.
// Where the user names one photo, it is the only file. Where they name one video, its neighbours are here too.
struct Card {
  std::filesystem::path folder;        // Absolute. A camera may look for its log above it.
  std::vector<CardFile> files;         // In the order of their paths, with 9 before 10.
  std::vector<CardVideo> videos;       // read_card() adds each other video, as a recording by itself.
  std::vector<std::string> notices;    // What a log tells that the user should know, a sentence each.
  std::vector<FailedFile> unreadable;  // Sub-folders and logs.
};

enum class Depth { one_folder, tree };

// Only lists the files, and opens none. Links are followed, to each folder once. Throws Error if `folder` cannot be
// read.
Card list_folder(const std::filesystem::path& folder, Depth depth = Depth::tree);

// The role that a file's extension gives it.
Role role_by_extension(const std::filesystem::path& file);

// Shows the card to each camera in the table of cameras.cpp. A camera is one function `void claim_...(Card&)`. It
// corrects the roles of the files that it knows, adds to its photos' clues, and lists its videos.
void show_to_cameras(Card& card);

// A folder's files with all that their names, their headers and their cameras tell; or the one photo at `path`; or the
// recording that the video at `path` is a part of. Throws Error if there is no photo or video.
Card read_card(const std::filesystem::path& path);

// A photo's shape as its header states it, or as decoding finds it where the header does not. Throws Error if it is
// damaged.
PictureShape photo_shape(const std::filesystem::path& file);

}  // namespace egotrack
