#include "egotrack/jobs/track_pictures.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "egotrack/media/pictures.h"
#include "egotrack/output/shown_photos.h"

namespace egotrack {
namespace {

// What detected faces are cut from too. A larger picture would be slower to decode, and would sharpen only small faces.
constexpr int kPicturedSide = 640;

struct Wanted {
  bool photo = false;
  std::map<int, const Sighting*> sightings;  // By track.
};

// In photos, observing has kept each detected face, and the rest are few. Of a video it has kept a few faces,
// and more are taken only from frames that are read anyway.
std::vector<std::pair<int, Wanted>> wanted_by_frame(const Analysis& analysis, const std::vector<int>& kept_photos) {
  std::map<int, Wanted> wanted;
  const bool is_video = analysis.recording.medium == Medium::video;
  for (const int frame : is_video ? lacking_photos(analysis, kept_photos) : shown_photos(analysis))
    wanted[frame].photo = true;
  for (int track = 0; track < std::ssize(analysis.tracks); ++track) {
    for (const Sighting& sighting : analysis.tracks[track].sightings) {
      const bool wants = is_video ? wanted.contains(sighting.frame) : !sighting.detection;
      if (wants) wanted[sighting.frame].sightings[track] = &sighting;
    }
  }
  return {wanted.begin(), wanted.end()};
}

std::string square_jpeg(const Picture& picture, Point centre, double side) {
  const Box square = Box::around(centre, side, side);
  return encode_jpeg(cut_out(picture, square, {kShownFaceSide, kShownFaceSide}, Outside::black), kShownJpegQuality);
}

}  // namespace

std::string face_jpeg(const Picture& picture, const Box& face) {
  return square_jpeg(picture, face.centre(), kShownFaceMargin * std::max(face.width, face.height));
}

std::string body_jpeg(const Picture& picture, const Box& body) {
  const double side = std::max(body.width, 0.6 * body.height);
  return square_jpeg(picture, {body.centre().x, body.top + std::min(side, body.height) / 2}, side);
}

std::string photo_jpeg(const Picture& picture, int long_side) {
  const Box whole = picture.whole();
  const double scale = std::min(long_side / std::max(whole.width, whole.height), 1.0);
  const cv::Size size(static_cast<int>(std::ceil(whole.width * scale)),
                      static_cast<int>(std::ceil(whole.height * scale)));
  return encode_jpeg(size == picture.bgr.size() ? picture.bgr : cut_out(picture, whole, size), kShownJpegQuality);
}

TrackPictures take_pictures(const Analysis& analysis, const FrameSource& frames, const std::vector<int>& kept_photos) {
  const auto all_wanted = wanted_by_frame(analysis, kept_photos);
  TrackPictures pictures;
  std::mutex mutex;
  const auto take = [&](std::size_t index) {
    const auto& [frame, wanted] = all_wanted[index];
    const Picture picture = frames.read(frame, wanted.sightings.empty() ? kShownPhotoSide : kPicturedSide);
    TrackPictures taken;
    if (wanted.photo) taken.photos[frame] = photo_jpeg(picture, kShownPhotoSide);
    for (const auto& [track, seen] : wanted.sightings) {
      taken.filled_in[{track, frame}] =
          seen->face.empty() ? body_jpeg(picture, seen->body) : face_jpeg(picture, seen->face);
    }
    const std::scoped_lock lock(mutex);
    pictures.photos.merge(taken.photos);
    pictures.filled_in.merge(taken.filled_in);
  };
  // Each thread reads one stretch in rising order, which is what a video needs.
  tbb::parallel_for(std::size_t{0}, all_wanted.size(), take, tbb::static_partitioner{});
  return pictures;
}

}  // namespace egotrack
