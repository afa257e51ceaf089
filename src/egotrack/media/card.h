#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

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
  unread,        // A raw file, or another picture that is not decoded.
  hidden,
  copy,  // Of footage that is read elsewhere.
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
  std::filesystem::path folder;      // Absolute. A camera may look for its log above it.
  std::vector<CardFile> files;       // In the order of their paths, with 9 before 10.
  std::vector<CardVideo> videos;     // Any other file with the role of a video is a recording by itself.
  std::vector<std::string> notices;  // What is wrong with a log, a sentence each.
};

// Shows the card to each camera in the table of cameras.cpp. A camera is one function `void claim_...(Card&)`. It
// corrects the roles of the files that it knows, adds to its photos' clues, and lists its videos.
void show_to_cameras(Card& card);

}  // namespace egotrack
