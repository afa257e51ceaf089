#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "egotrack/core/failed_file.h"
#include "egotrack/media/video.h"
#include "egotrack/study/study.h"

namespace egotrack {

// One spelling for each place, whether or not it exists.
std::filesystem::path resolved(const std::filesystem::path& path);

bool lies_in(const std::filesystem::path& inner, const std::filesystem::path& outer);

// The recordings at a path: a video, or a folder's photos and then each of its videos. A video that cannot be read is
// one frame without a time, which is found damaged like a photo, so that it ends no batch and the report lists it.
std::vector<Footage> scan_footage(const std::filesystem::path& path, const CameraSettings& clock = {},
                                  std::vector<FailedFile>* unreadable = nullptr);

// For two scans of one place: whether it still holds that recording, and not another card's.
bool same_recording(const Footage& before, const Footage& now);
// For scans of two places: whether the second is where the first has gone.
bool moved_recording(const Footage& before, const Footage& now);

// The footage as it is now. Nothing if it is gone, is empty as an unplugged drive leaves it, or is another card's.
std::optional<Footage> find_again(const Footage& before);

// Whether a file lies in both.
bool share_a_file(const Recording& a, const Recording& b);

}  // namespace egotrack
