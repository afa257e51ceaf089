#pragma once

#include <filesystem>
#include <opencv2/core/types.hpp>
#include <string>

#include "egotrack/media/ffmpeg.h"
#include "egotrack/media/picture_shape.h"

namespace egotrack {

// The shape of a video's picture.
struct VideoShape {
  cv::Size stored;
  int orientation = 1;     // As in EXIF, from 1 to 8.
  double pixel_width = 1;  // Of a stored pixel, whose height is 1.

  // Exchanges width and height if the picture is stored on its side.
  cv::Size turned(cv::Size size) const { return orientation >= 5 ? cv::Size(size.height, size.width) : size; }
  // Upright, with square pixels.
  cv::Size full_size() const { return turned({std::max(cvRound(stored.width * pixel_width), 1), stored.height}); }
  // Of the picture turned further, as by Frame::turn.
  VideoShape turned_by(int degrees) const;
  PictureShape as_picture() const;
};

// An open video file, as packets. It reads no other file, whatever this one names.
class Demuxer {
 public:
  // Throws Error, naming the file, if it cannot be read or holds no video.
  explicit Demuxer(const std::filesystem::path& file);

  AVFormatContext& container() const { return *container_; }
  AVStream& video() const { return *video_; }
  VideoShape shape() const;
  // The container's tag, or else the video's. Empty if there is none.
  std::string tag(const char* name) const;
  // Whether the index of an MP4 or MOV file points past its end.
  bool lists_more_than_it_holds() const;

  // Leaves the packets of all other streams unread.
  void select(const AVStream& stream);
  // It lasts until the next call. Null at the end of the file, or where it breaks off.
  AVPacket* next();

  // A single-threaded decoder of the video. Throws Error if there is none for its codec.
  av::Codec open_decoder() const;

 private:
  std::filesystem::path file_;
  av::Owned<AVFormatContext, avformat_close_input> container_;
  AVStream* video_ = nullptr;
  av::Packet packet_{av_packet_alloc()};
};

}  // namespace egotrack
