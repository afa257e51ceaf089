#include "egotrack/redact/clue_finder.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "egotrack/core/assignment.h"
#include "egotrack/core/turns.h"
#include "egotrack/media/pictures.h"
#include "egotrack/models/detection_steps.h"
#include "egotrack/models/face_networks.h"

namespace egotrack::redaction {
namespace {

using Border = View::Border;

constexpr float kFaintestScore = 0.15F, kFaintestHint = -0.15F, kFaintestBody = 0.25F, kBodyScore = 0.4F;
// In a video a face has many chances, and a mistake is held for many frames.
constexpr float kVastInPhoto = 0, kVastInVideo = 0.75F, kVastInDisc = 0.88F;
constexpr float kTurnedBundledScore = 0.75F;
constexpr int kBorder = 32;

// A needless mask costs little if it is small, so small faces need the least. Faces that are large in a view are seen
// better in a smaller one, and those that are not upright are rare: there a weak score is nearly always a mistake.
// A face that nearly fills the picture needs `vast_score`. A real one gets about 0.92.
float needed_score(double share_of_picture, double side_in_view, bool turned, float vast_score) {
  constexpr double kLargeFace = 0.42, kUnlikelyFace = 0.7;
  const double by_cost = std::lerp(kFaintestScore, kLargeFace, ramp(share_of_picture, 0.02, 0.15));
  const double usual = std::lerp(by_cost, kUnlikelyFace, turned ? 1 : ramp(side_in_view, 48, 128));
  return std::max(usual, std::lerp(usual, vast_score, ramp(share_of_picture, 0.2, 0.4)));
}

// Both detectors take the disc of a fisheye picture for one person. A camera may print the time in one corner.
bool is_disc(const cv::Mat& bgr) {
  constexpr double kBlack = 6;
  const int side = std::max(std::min(bgr.cols, bgr.rows) / 12, 1);
  int black_corners = 0;
  for (const int x : {0, bgr.cols - side}) {
    for (const int y : {0, bgr.rows - side}) black_corners += cv::mean(bgr({x, y, side, side}))[1] < kBlack;
  }
  return black_corners >= 3;
}

void add_face(const Box& box, float score, float needed, const Picture& picture, std::vector<Clue>& faces,
              bool turned = false) {
  // What lies mostly in a mirrored border is the reflection of a face.
  if (score - needed >= kFaintestHint && share_in(box, picture.whole()) > 0.3)
    faces.push_back({box, Part::face, score, score - needed, turned});
}

cv::Mat rendered(const Picture& picture, const View& view) {
  const double scale = 1.0 * view.long_side / std::max(picture.bgr.cols, picture.bgr.rows);
  cv::Mat bgr;
  if (scale > 1) {
    cv::resize(picture.bgr, bgr, {}, scale, scale);
  } else {
    bgr = shrunk(picture.bgr, view.long_side);
  }
  return view.equalised ? equalised(bgr, 4) : bgr;
}

// Stretches that cover a length, with room for a face in each overlap.
std::vector<cv::Range> tiled(int length) {
  constexpr int kTile = 1152, kOverlap = 96;
  const int count = std::max((length - kOverlap + kTile - kOverlap - 1) / (kTile - kOverlap), 1);
  const int step = (length - kOverlap) / count;
  std::vector<cv::Range> ranges;
  ranges.reserve(count);
  for (int i = 0; i < count; ++i) ranges.emplace_back(i * step, i + 1 == count ? length : (i + 1) * step + kOverlap);
  return ranges;
}

// Of the clues that several views give of one face, the best.
std::vector<Clue> distinct(std::vector<Clue> faces) {
  constexpr double kSameIou = 0.4;
  std::ranges::stable_sort(faces, std::greater{}, &Clue::margin);
  std::vector<Clue> kept;
  for (const Clue& face : faces) {
    if (std::ranges::none_of(kept, [&](const Clue& better) { return iou(face.box, better.box) > kSameIou; }))
      kept.push_back(face);
  }
  return kept;
}

// For each body, whether one of the faces is its own. A face belongs to one body only.
std::vector<bool> have_faces(std::span<const Detection> bodies, std::span<const Clue> faces) {
  ScoreMatrix fits(bodies.size(), faces.size());
  for (int body = 0; body < fits.rows(); ++body) {
    const Box head = head_of(bodies[body].box);
    for (int face = 0; face < fits.columns(); ++face) {
      // A doubtful face beside the head must not take the head's mask away.
      const Clue& clue = faces[face];
      const bool stands_for_head = clue.sure() || (clue.score > 0.5 && share_in(clue.box, head) > 0.5);
      if (stands_for_head && clue.margin >= 0 && could_own(bodies[body].box, clue.box))
        fits(body, face) = 1 / (1 + distance(head.centre(), clue.box.centre()) / head.side());
    }
  }
  std::vector<bool> have(bodies.size());
  for (const Pairing& pair : assign(fits)) have[pair.row] = true;
  return have;
}

std::vector<Detection> likely(std::vector<Detection> bodies, const Picture& picture) {
  const double most_area = (is_disc(picture.bgr) ? 0.7 : 2) * picture.whole().area();
  std::erase_if(bodies,
                [&](const Detection& body) { return body.score < kFaintestBody || body.box.area() > most_area; });
  return bodies;
}

}  // namespace

ClueFinder::ClueFinder(const ModelSet& models, bool whole_bodies) : whole_bodies_(whole_bodies) {
  if (models.kind == ModelSet::Kind::bundled) {
    bundled_ = load_face_detector(models);
  } else {
    scanner_.emplace(models);
  }
  if (models.finds_bodies()) bodies_.emplace(models);
}

std::vector<View> ClueFinder::photo_views(cv::Size size) const {
  if (bundled_) {
    std::vector<View> views{{.long_side = bundled_->long_side()}, {.long_side = 256, .border = Border::mirrored}};
    for (const int turns : {1, 2, 3}) views.push_back({.long_side = bundled_->long_side(), .turns = turns});
    return views;
  }
  constexpr int kMiddleSide = 640;
  const int own_side = std::max(size.width, size.height);
  std::vector<View> views{{.long_side = std::max(own_side, std::min(2 * own_side, 800))},
                          {.long_side = kMiddleSide, .equalised = true},
                          {.long_side = 320, .equalised = true},
                          {.long_side = 160, .border = Border::black},
                          {.long_side = 160, .equalised = true, .border = Border::mirrored}};
  for (int side = 2 * kMiddleSide; 1.5 * side < own_side; side *= 2) views.push_back({.long_side = side});
  for (const int turns : {1, 2, 3}) views.push_back({.long_side = 320, .turns = turns});
  return views;
}

std::vector<View> ClueFinder::video_views(cv::Size size) const {
  if (bundled_) return {{.long_side = bundled_->long_side(), .period_s = 0.2}};
  constexpr int kLargestSide = 1920;
  const int own_side = std::max(size.width, size.height);
  // The first sees every frame, so that even a face that flashes by is found.
  std::vector<View> views{
      {.long_side = 320, .equalised = true},
      {.long_side = std::clamp(own_side, std::min(2 * own_side, 480), kLargestSide), .period_s = 0.2},
      {.long_side = 160, .period_s = 0.2, .border = Border::black},
      {.long_side = 160, .period_s = 0.2, .equalised = true, .border = Border::mirrored}};
  if (own_side > 1000) views.push_back({.long_side = std::min(own_side, kLargestSide) / 2, .period_s = 0.1});
  for (const int turns : {1, 2, 3}) views.push_back({.long_side = 256, .period_s = 0.4, .turns = turns});
  if (bodies_) {
    const int side = whole_bodies_ || own_side > 1000 ? BodyDetector::kTrainedSide : 320;
    views.push_back({.long_side = side, .period_s = whole_bodies_ ? 0.1 : 0.2, .bodies = true});
  }
  return views;
}

// A large picture is scanned in tiles, which keeps the network's memory small.
std::vector<Detection> ClueFinder::scan(const cv::Mat& bgr) const {
  if (bundled_) return bundled_->detect({bgr, bgr.size()});
  std::vector<Detection> found;
  for (const cv::Range& rows : tiled(bgr.rows)) {
    for (const cv::Range& columns : tiled(bgr.cols)) {
      for (const auto& group : overlapping_groups(scanner_->scan(bgr(rows, columns), kFaintestScore))) {
        Detection& face = found.emplace_back(group.front());
        face.box.left += columns.start;
        face.box.top += rows.start;
      }
    }
  }
  return found;
}

void ClueFinder::add_faces(const Picture& picture, const View& view, float vast_score, std::vector<Clue>& faces) const {
  const cv::Mat upright = rendered(picture, view);
  const int border = view.border == Border::none ? 0 : kBorder;
  cv::Mat shown;
  cv::copyMakeBorder(upright, shown, border, border, border, border,
                     cv::BORDER_ISOLATED | (view.border == Border::black ? cv::BORDER_CONSTANT : cv::BORDER_REFLECT));
  if (view.turns > 0) cv::rotate(shown.clone(), shown, cv::ROTATE_90_CLOCKWISE + view.turns - 1);

  // In a video, another view soon sees a small face better than these smallest ones do.
  const double least_side = border > 0 && view.period_s > 0 ? 24 : 0;
  for (const Detection& face : scan(shown)) {
    if (face.box.side() < least_side) continue;
    Box box = turned_box(face.box, shown.cols, shown.rows, (360 - 90 * view.turns) % 360);
    const double x = 1.0 * picture.full_size.width / upright.cols, y = 1.0 * picture.full_size.height / upright.rows;
    box = {(box.left - border) * x, (box.top - border) * y, box.width * x, box.height * y};
    const float needed =
        bundled_ ? (view.turns > 0 ? kTurnedBundledScore : FaceDetector::kWeakestScore)
                 : needed_score(box.side() / picture.whole().side(), face.box.side(), view.turns > 0, vast_score);
    // A person beside their mirror image can pass for one vast face.
    const auto is_inside = [&](const Clue& other) {
      return other.sure() && share_in(other.box, box) > 0.5 && box.side() > 2 * other.box.side();
    };
    if (view.border != Border::mirrored || std::ranges::none_of(faces, is_inside))
      add_face(box, face.score, needed, picture, faces, view.turns > 0);
  }
}

void ClueFinder::look_at_head(const Picture& picture, const Box& body, std::vector<Clue>& faces) const {
  constexpr int kShownSide = 160;
  constexpr float kNeededScore = 0.3F;
  const double side = std::max(1.2 * body.width, 0.4 * body.height);
  const Box region{body.centre().x - side / 2, body.top - 0.12 * side, side, side};
  for (const Detection& face : scan(cut_out(picture, region, {kShownSide, kShownSide}, Outside::black))) {
    Box box = face.box.scaled(side / kShownSide);
    box.left += region.left;
    box.top += region.top;
    if (box.width < 0.8 * body.width) add_face(box, face.score, kNeededScore, picture, faces);
  }
}

std::vector<Clue> ClueFinder::combined(std::vector<Clue> faces, std::span<const Detection> bodies) const {
  std::vector<Clue> clues = distinct(std::move(faces));
  const std::vector<bool> faced = have_faces(bodies, clues);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Detection& body = bodies[i];
    if (!faced[i]) clues.push_back({head_of(body.box), Part::head, body.score, body.score - kBodyScore});
    if (whole_bodies_) clues.push_back({body.box, Part::body, body.score, body.score - kFaintestBody});
  }
  return clues;
}

std::vector<Clue> ClueFinder::search_photo(const Picture& picture) const {
  std::vector<Clue> faces;
  // Reducing a photo of many megapixels for each small view would cost more than the view.
  const Picture reduced{shrunk(picture.bgr, 640), picture.full_size};
  for (const View& view : photo_views(picture.full_size)) {
    // Each view costs the bundled detector as much as the first.
    const auto shows_way_up = [](const Clue& face) { return face.score >= 0.9F; };
    if (bundled_ && view.turns > 0 && std::ranges::any_of(faces, shows_way_up)) break;
    add_faces(view.long_side <= 640 ? reduced : picture, view, is_disc(reduced.bgr) ? kVastInDisc : kVastInPhoto,
              faces);
  }
  const std::vector<Detection> bodies = bodies_ ? likely(bodies_->detect(reduced), reduced) : std::vector<Detection>();
  for (const Detection& body : bodies) look_at_head(picture, body.box, faces);
  return combined(std::move(faces), bodies);
}

std::vector<Clue> ClueFinder::search_frame(std::span<const Look> looks) const {
  std::vector<Clue> faces;
  std::vector<Detection> bodies;
  for (const auto& [view, picture] : looks) {
    if (view.bodies) {
      bodies = likely(bodies_->detect(picture, view.long_side), picture);
    } else {
      add_faces(picture, view, is_disc(picture.bgr) ? kVastInDisc : kVastInVideo, faces);
    }
  }
  return combined(std::move(faces), bodies);
}

}  // namespace egotrack::redaction
