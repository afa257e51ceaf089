#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "egotrack/models/body_detector.h"
#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_scanner.h"
#include "egotrack/redact/clue.h"

namespace egotrack::redaction {

// One way to show a picture to a detector. Each finds faces that the others miss.
struct View {
  enum class Border {
    none,
    black,     // Leaves room round a face that fills the picture.
    mirrored,  // Completes a face that the edge has cut.
  };

  int long_side = 0;
  double period_s = 0;  // In a video, the time until it is taken again.
  bool bodies = false;  // It is for the body detector, and not for faces.
  bool equalised = false;
  Border border = Border::none;
  int turns = 0;  // Quarter turns, for a person who lies down or a camera that is worn on its side.
};

// A picture, and the view to take of it.
struct Look {
  View view;
  Picture picture;
};

// Finds all that may be a face, at the price of much that is not. Safe to call from several threads.
class ClueFinder {
 public:
  // With `whole_bodies`, bodies are clues themselves, and not only their heads.
  ClueFinder(const ModelSet& models, bool whole_bodies);

  // Every view, and a closer one of each body's head.
  std::vector<Clue> search_photo(const Picture& picture) const;

  // A video's views take turns, so that a frame costs a fraction of a photo.
  std::vector<View> video_views(cv::Size size) const;
  std::vector<Clue> search_frame(std::span<const Look> looks) const;

 private:
  std::vector<View> photo_views(cv::Size size) const;
  std::vector<Detection> scan(const cv::Mat& bgr) const;
  void add_faces(const Picture& picture, const View& view, float vast_score, std::vector<Clue>& faces) const;
  void look_at_head(const Picture& picture, const Box& body, std::vector<Clue>& faces) const;
  std::vector<Clue> combined(std::vector<Clue> faces, std::span<const Detection> bodies) const;

  std::optional<FaceScanner> scanner_;
  std::unique_ptr<FaceDetector> bundled_;  // In the scanner's place. It has a pyramid of its own.
  std::optional<BodyDetector> bodies_;
  bool whole_bodies_;
};

}  // namespace egotrack::redaction
