#include "egotrack/jobs/track_pictures.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "egotrack/media/pictures.h"
#include "egotrack/output/shown_photos.h"

namespace egotrack {
namespace {

// What detected faces are cut from too. A larger picture would be slower to decode, and would sharpen only small faces.
constexpr int kDecodedSide = 640;

struct Wanted {
  bool photo = false;
  std::map<int, Box> faces;  // By track.
};

std::map<int, Wanted> wanted_by_frame(const Analysis& analysis) {
  std::map<int, Wanted> wanted;
  for (const Event& event : analysis.events) {
    for (const int frame : shown_photos(analysis, event)) wanted[frame].photo = true;
  }
  for (int track = 0; track < std::ssize(analysis.tracks); ++track) {
    for (const Sighting& sighting : analysis.tracks[track].sightings) {
      if (!sighting.detection) wanted[sighting.frame].faces[track] = sighting.face;
    }
  }
  return wanted;
}

std::string photo_jpeg(const Picture& picture) {
  const double width = picture.full_size.width, height = picture.full_size.height;
  const double scale = std::min(kShownPhotoSide / std::max(width, height), 1.0);
  const cv::Size size(static_cast<int>(std::ceil(width * scale)), static_cast<int>(std::ceil(height * scale)));
  return encode_jpeg(cut_out(picture, {0, 0, width, height}, size), kShownJpegQuality);
}

}  // namespace

std::string face_jpeg(const Picture& picture, const Box& face) {
  const double side = kShownFaceMargin * std::max(face.width, face.height);
  const Box square = Box::around(face.centre(), side, side);
  return encode_jpeg(cut_out(picture, square, {kShownFaceSide, kShownFaceSide}, Outside::black), kShownJpegQuality);
}

TrackPictures take_pictures(const Analysis& analysis, const FrameSource& frames) {
  TrackPictures pictures;
  std::mutex mutex;
  tbb::parallel_for_each(wanted_by_frame(analysis), [&](const auto& entry) {
    const auto& [frame, wanted] = entry;
    const Picture picture = frames.read(frame, wanted.faces.empty() ? kShownPhotoSide : kDecodedSide);
    TrackPictures taken;
    if (wanted.photo) taken.photos[frame] = photo_jpeg(picture);
    for (const auto& [track, face] : wanted.faces) taken.filled_in[{track, frame}] = face_jpeg(picture, face);
    const std::scoped_lock lock(mutex);
    pictures.photos.merge(taken.photos);
    pictures.filled_in.merge(taken.filled_in);
  });
  return pictures;
}

}  // namespace egotrack
