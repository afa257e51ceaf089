#pragma once

#include <filesystem>
#include <vector>

#include "egotrack/core/recording.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// One photo, read as FrameSource::read() describes. Its format is told by its content. An Error gives the cause and
// the way out, and leaves it to the caller to name the file.
Picture read_photo(const std::filesystem::path& file, int long_side);

// The pixels of a photo-stream, with each frame's turn made. Every read decodes the file anew.
class PhotoSource : public FrameSource {
 public:
  explicit PhotoSource(const Recording& recording);

  Picture read(int frame, int long_side) const override;

 private:
  struct Photo {
    std::filesystem::path file;
    int turn = 0;
  };

  std::vector<Photo> photos_;
};

}  // namespace egotrack
