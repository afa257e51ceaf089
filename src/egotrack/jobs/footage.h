#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "egotrack/media/card.h"
#include "egotrack/study/study.h"

namespace egotrack {

// One spelling for each place, whether or not it exists.
std::filesystem::path resolved(const std::filesystem::path& path);

bool lies_in(const std::filesystem::path& inner, const std::filesystem::path& outer);

// Throws UsageError.
void refuse_inside_inputs(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

// A video that cannot be read is one frame without a time, which is found damaged like a photo, so that it ends no
// batch and the report lists it.
struct ReadVideo {
  Take take;
  std::string damage;             // The cause, if so.
  std::vector<FileStamp> stamps;  // For each frame, from when it was read.
};

ReadVideo read_or_note_damage(const Card& card, const CardVideo& video);

// What lies at a path that the user named, as its files tell it.
struct Source {
  std::filesystem::path path;  // Resolved.
  std::string name;            // Of the folder, or of the one photo.
  Card card;
  std::vector<FileStamp> stamps;  // For each of the card's files that is a photo.
  std::vector<ReadVideo> videos;  // For each of the card's.

  const FileStamp& stamp_of(const CardFile& photo) const { return stamps[&photo - card.files.data()]; }
};

// Throws Error if there is no photo or video.
Source read_source(const std::filesystem::path& path);

// Each place once. What cannot be read is added to `unreadable`, unless that leaves nothing: then it throws Error.
std::vector<Source> read_sources(std::span<const std::filesystem::path> paths, std::vector<FailedFile>& unreadable);

// A recording that a study has.
struct KnownFootage {
  RecordingId id{};
  Footage footage;
};

std::vector<KnownFootage> known_footage(const Study& study);

// One for each frame, as the disk has them now.
std::vector<FileStamp> stamps_of(const Recording& recording);

// Each frame's file, and its place among that file's frames. It refers to the recording.
std::vector<std::pair<std::string_view, int>> places_in_files(const Recording& recording);

// Whether its first file is no longer where it was: it has moved, its drive is unplugged, or another card is there.
bool is_gone(const Footage& footage);

}  // namespace egotrack
