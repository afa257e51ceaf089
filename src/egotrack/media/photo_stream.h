#pragma once

#include <filesystem>

#include "egotrack/core/recording.h"
#include "egotrack/media/photo_files.h"

namespace egotrack {

// The photos in `folder` and its sub-folders, in time order. Reads only their headers, so a damaged photo is listed
// like any other. The recording is named after the folder, and its `folder` is absolute.
// Throws Error if the folder cannot be read or holds no photo. The path of one photo gives a recording of one frame.
Recording scan_photo_stream(const std::filesystem::path& folder);
Recording scan_photo_stream(const PhotoFiles& found);

}  // namespace egotrack
