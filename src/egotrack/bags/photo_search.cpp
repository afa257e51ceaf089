#include "egotrack/bags/photo_search.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "egotrack/media/pictures.h"

namespace egotrack {
namespace {

// A seed is a window on head and shoulders. Hair and collar tell people apart better than the face alone, and outlast
// blur. These are its side and how far its centre lies below the face's, in sides of the face.
constexpr double kWindowSides = 2.2, kWindowDrop = 0.3;
constexpr int kSeedSide = 64;
constexpr int kRoom = kSeedSide / 4;  // Room for a seed's patches to move in, around a window that is cut out.

constexpr double kRungRatio = std::numbers::sqrt2;  // Deep matching bears the 19 % that a face can be from a rung.
constexpr double kWeakSizeRatio = 2;                // A weak detection further from the seed's size is something else.
constexpr double kDetectedIou = 0.2;     // A place that overlaps a detection more than this is not "elsewhere".
constexpr float kOtherRungCost = 0.03F;  // A face is likelier at its seed's size than at another, and clutter is not.
constexpr int kPeaks = 2;                // The first may have slid onto a detection.

double long_side(const Picture& picture) { return std::max(picture.full_size.width, picture.full_size.height); }

// On logarithms of brightness, a face has the same gradients in the shade or against the light as in the sun.
Descriptor describe_in_any_light(const cv::Mat& bgr) {
  static const cv::Mat1b logarithms = [] {
    cv::Mat1b table(1, 256);
    for (int level = 0; level < 256; ++level) table(level) = cvRound(60 * std::log1p(level / 8.0));
    return table;
  }();
  cv::Mat even;
  cv::LUT(bgr, logarithms, even);
  return describe({even.data, even.cols, even.rows, even.step});
}

Descriptor describe_window(const Picture& picture, const Box& face) {
  constexpr int side = kSeedSide + 2 * kRoom;
  const Point centre{face.centre().x, face.centre().y + kWindowDrop * face.side()};
  const double extent = kWindowSides * face.side() * side / kSeedSide;
  return describe_in_any_light(cut_out(picture, Box::around(centre, extent, extent), {side, side}));
}

// The square face of a window that is `size` times a seed, in a picture that is `scale` times the full size.
Box face_in_window(Point centre, double size, double scale) {
  const double side = size * kSeedSide / kWindowSides;
  return Box::around({centre.x, centre.y - kWindowDrop * side}, side, side).scaled(1 / scale);
}

double face_side(const Portrait& portrait) { return std::sqrt(portrait.width * portrait.height); }

// The rung on which the face is as large as in the seed. For a face too small for that, the finest.
int nearest_rung(const Portrait& portrait) {
  const double window_side = kWindowSides * face_side(portrait) * kSearchedSide;
  return std::max<int>(std::lround(std::log(window_side / kSeedSide) / std::log(kRungRatio)), 0);
}

// The seed fits one of the photo's own seeds so well that no other place would win.
bool is_settled(const Finding& finding, std::span<const Detection> detections, const EbotOptions& options) {
  for (int index = 0; index < detections.size(); ++index) {
    if (detections[index].score >= options.seed_score && finding.on_detections[index] > options.settled_score)
      return true;
  }
  return false;
}

class PhotoSearch {
 public:
  PhotoSearch(const Picture& picture, std::span<const Detection> detections, std::span<const Portrait* const> portraits,
              const DeepMatcher& matcher, const EbotOptions& options)
      : picture_(picture),
        detections_(detections),
        portraits_(portraits),
        matcher_(matcher),
        options_(options),
        tints_(picture),
        whole_(picture.whole()) {}

  // As in the paper, a seed is always a candidate. A weaker detection must pass the gate, and be of a likely size.
  void score_detection(int index, std::span<Finding> findings) const {
    const Detection& face = detections_[index];
    const Tint tint = tints_.of({&face.box, 1}).front();
    const Descriptor window = describe_window(picture_, face.box);
    const WindowGrid grid = window_grid(window.width, window.height, kSeedSide);
    std::vector<std::uint8_t> centre(grid.columns * grid.rows);
    centre[centre.size() / 2] = 1;

    std::vector<int> asking;
    std::vector<Query> queries;
    for (int portrait = 0; portrait < portraits_.size(); ++portrait) {
      const double size = face.box.side() / long_side(picture_) / face_side(*portraits_[portrait]);
      const bool likely = std::max(size, 1 / size) < kWeakSizeRatio && passes_gate(portrait, tint);
      if (!likely && face.score < options_.seed_score) continue;
      asking.push_back(portrait);
      queries.push_back({&portraits_[portrait]->seed, centre});
    }
    const auto peaks = matcher_.search(window, queries);
    for (int query = 0; query < asking.size(); ++query) {
      findings[asking[query]].on_detections[index] = peaks[query].front().score;
    }
  }

  void search_rung(int rung, std::span<const int> asking, std::span<Finding> findings) const {
    const double scale = kSearchedSide / std::pow(kRungRatio, rung) / long_side(picture_);
    const cv::Size size(cvRound(whole_.width * scale), cvRound(whole_.height * scale));
    if (std::min(size.width, size.height) < kSeedSide / 2) return;
    cv::Mat scaled;
    cv::resize(picture_.bgr, scaled, size, 0, 0, cv::INTER_AREA);

    const auto masks = open_windows(window_grid(size.width, size.height, kSeedSide), scale, asking);
    std::vector<Query> queries(asking.size());
    for (int query = 0; query < asking.size(); ++query) {
      queries[query] = {&portraits_[asking[query]]->seed, masks[query], kPeaks};
    }
    const auto peaks = matcher_.search(describe_in_any_light(scaled), queries);
    for (int query = 0; query < asking.size(); ++query) {
      const Portrait& portrait = *portraits_[asking[query]];
      Finding& finding = findings[asking[query]];
      for (const Peak& peak : peaks[query]) {
        const Box square = face_in_window(peak.centre, std::clamp(peak.size, 1 / kRungRatio, kRungRatio), scale);
        const double pixels = square.side() / face_side(portrait);
        const Box face = Box::around(square.centre(), portrait.width * pixels, portrait.height * pixels);
        const float score = peak.score - kOtherRungCost * std::abs(rung - nearest_rung(portrait));
        if (score <= finding.elsewhere_score || !is_elsewhere(face)) continue;
        finding.elsewhere = intersection(face, whole_);
        finding.elsewhere_score = score;
      }
    }
  }

 private:
  bool passes_gate(int portrait, Tint tint) const {
    return likeness(portraits_[portrait]->tint, tint) >= options_.colour_gate;
  }

  // Mostly in the picture, and clear of its detections.
  bool is_elsewhere(const Box& face) const {
    const auto overlaps = [&](const Detection& detection) { return iou(detection.box, face) > kDetectedIou; };
    return intersection(face, whole_).area() > face.area() / 2 && std::ranges::none_of(detections_, overlaps);
  }

  // A mask for each portrait.
  std::vector<std::vector<std::uint8_t>> open_windows(WindowGrid grid, double scale,
                                                      std::span<const int> asking) const {
    std::vector<Box> faces;
    for (int y = 0; y < grid.rows; ++y) {
      for (int x = 0; x < grid.columns; ++x)
        faces.push_back(face_in_window({1.0 * x * grid.step, 1.0 * y * grid.step}, 1, scale));
    }
    const std::vector<Tint> tints = tints_.of(faces);
    std::vector masks(asking.size(), std::vector<std::uint8_t>(faces.size()));
    for (int window = 0; window < faces.size(); ++window) {
      if (!is_elsewhere(faces[window])) continue;
      for (int query = 0; query < asking.size(); ++query)
        masks[query][window] = passes_gate(asking[query], tints[window]);
    }
    return masks;
  }

  const Picture& picture_;
  std::span<const Detection> detections_;
  std::span<const Portrait* const> portraits_;
  const DeepMatcher& matcher_;
  const EbotOptions& options_;
  TintMap tints_;
  Box whole_;
};

}  // namespace

Portrait cut_portrait(const Picture& picture, const Box& face) {
  return {cut_seed(describe_window(picture, face), kRoom, kRoom, kSeedSide), TintMap(picture).of({&face, 1}).front(),
          face.width / long_side(picture), face.height / long_side(picture)};
}

std::vector<Finding> search_photo(const Picture& picture, std::span<const Detection> detections,
                                  std::span<const Portrait* const> portraits, const DeepMatcher& matcher,
                                  const EbotOptions& options) {
  const PhotoSearch search(picture, detections, portraits, matcher, options);
  std::vector findings(portraits.size(), Finding{std::vector<std::optional<float>>(detections.size())});
  for (int index = 0; index < detections.size(); ++index) search.score_detection(index, findings);

  std::map<int, std::vector<int>> by_rung;
  for (int portrait = 0; portrait < portraits.size(); ++portrait) {
    if (is_settled(findings[portrait], detections, options)) continue;
    const int nearest = nearest_rung(*portraits[portrait]);
    for (int rung = std::max(nearest - options.scale_steps, 0); rung <= nearest + options.scale_steps; ++rung) {
      by_rung[rung].push_back(portrait);
    }
  }
  for (const auto& [rung, asking] : by_rung) search.search_rung(rung, asking, findings);
  return findings;
}

}  // namespace egotrack
