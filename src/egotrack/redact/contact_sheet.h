#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

#include "egotrack/media/frame_source.h"
#include "egotrack/redact/plan.h"

namespace egotrack::redaction {

// A moment that a person should look at.
struct Doubt {
  int frame = 0;
  Box box;  // Within the picture.
  std::string_view reason;
  int rank = 0;  // From 0 for the most doubtful.
};

// The least certain moments of a recording, of each kind in turn. No two are within a second.
std::vector<Doubt> choose_doubts(std::span<const Moment> moments, std::span<const Trail> trails,
                                 std::span<const KeptFaces> kept, const Plan& plan);

// Pictures of doubts, side by side. It is given redacted pictures only, so it shows no more than the output does.
class ContactSheet {
 public:
  static constexpr int kTiles = 24;

  struct Tile {
    std::string file;
    bool in_video = false;
    Doubt doubt;
    cv::Mat bgr;
  };

  // Keeps the best ranked of all that it is given, in whatever order.
  void add(const std::string& file, bool in_video, const Doubt& doubt, const Picture& redacted);
  void merge(const ContactSheet& other);

  const std::vector<Tile>& tiles() const { return tiles_; }
  cv::Mat picture() const;

 private:
  void insert(Tile tile);

  std::vector<Tile> tiles_;
};

}  // namespace egotrack::redaction
