#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/core/motion.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// One frame as a learner is shown it. Frames come one after another, rising or falling. A learner may keep a copy.
struct View {
  int frame = 0;
  double elapsed_s = 0;  // Since the first frame followed. It rises in both directions.
  Picture picture;
  Motion motion;  // Of the background, from the frame shown before to this one.
};

// A later verdict on a frame that was shown before.
struct Correction {
  int frame = 0;
  std::optional<Box> box;  // Empty takes the sighting back.
};

// The best place that a search found. All boxes are in full-size pixels, and may reach beyond the picture.
struct Place {
  Box box;  // Empty if there was nowhere to look.
  float score = 0;
  // Set by a learner with evidence of its own, which then overrules the thresholds, and learns whenever it is true.
  std::optional<bool> present;
  std::vector<Correction> corrections;
};

// Scores to reach, each without having learned from the frame.
struct Thresholds {
  float keep = 0;             // For a target that was present to stay so.
  float learn = 0;            // For a frame with the target to be learned from.
  float regain = 0;           // For a lost target to be present again, just where it is expected,
  float regain_anywhere = 0;  // and far from there, or at another size.
};

// Where to look for a lost target. The loop varies the sizes from frame to frame, and so bounds each frame's work.
struct WideSearch {
  Box expected;     // Its last box, carried along by the camera's motion.
  Box region;       // The box sought lies within this part of the picture. Empty while the head is turned away.
  cv::Size2d size;  // Of the box sought in this frame.
  int frames_lost = 0;
  Box limit;  // A learner that paces its own search may now and then look beyond the region, as far as this.
};

// What the EgoTracker loop learns a target with. One learner follows one target in one direction.
class Learner {
 public:
  virtual ~Learner() = default;

  // The long side at which to read the frames, for a target of this first size.
  virtual int long_side(cv::Size full_size, const Box& target) const = 0;
  // True if search_near() chooses the box's size. Otherwise the loop takes it from optical flow.
  virtual bool finds_scale() const { return false; }
  // `usual_score` is the running mean of the scores of frames with the target.
  virtual Thresholds thresholds(float usual_score) const = 0;

  // Learns the first frame. Returns the first `usual_score`.
  virtual float start(const View& view, const Box& target) = 0;

  // A frame gets search_near() if the target was present, and search_wide() if it is lost, has just been lost, or has
  // only just been regained by its score. So it may get both, and is then learned from only if the second found it.
  virtual Place search_near(const View& view, const Box& expected) = 0;
  virtual Place search_wide(const View& view, const WideSearch& search) = 0;
  // The place that a search just gave, at the size that fits best. Flow tells only how the size changes, and drifts.
  // `afresh` follows a wide search, whose size may be a fifth out.
  virtual Place with_best_size(const View& /*view*/, Place place, bool /*afresh*/) { return place; }
  // Called after the search that gave `place`, if it is good enough.
  virtual void learn(const View& view, const Place& place) = 0;

  // The size of the model, for the trace: support vectors, or whatever stands for them.
  virtual int support_vectors() const = 0;
};

}  // namespace egotrack
