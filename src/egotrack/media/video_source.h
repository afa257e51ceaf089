#pragma once

#include <filesystem>
#include <memory>

#include "egotrack/media/frame_source.h"

namespace egotrack {

// The pixels of a video: upright, with square pixels, and with HDR mapped to the ordinary range. A picture's long side
// is exactly the one asked for, up to the full size, and its pixels do not depend on what was read before.
//
// Each thread keeps its own place. Reading the same frame again, at any size, decodes nothing. Falling order, at one
// size, costs about twice as much as rising order. A jump decodes from the key frame before, often seconds earlier.
class VideoSource : public FrameSource {
 public:
  explicit VideoSource(const std::filesystem::path& file);
  // Runs through all of its files, and turns each frame as it says.
  explicit VideoSource(const Recording& recording);
  ~VideoSource() override;

  Picture read(int frame, int long_side) const override;

  int frame_count() const;
  cv::Size full_size() const;  // Of the first frame.

 private:
  class Readers;
  std::unique_ptr<Readers> readers_;
};

}  // namespace egotrack
