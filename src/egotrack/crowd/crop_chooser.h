#pragma once

#include <map>
#include <vector>

#include "egotrack/crowd/tracklets.h"

namespace egotrack::crowd {

// Chooses the few detections of one part that are worth embedding, as the frames go by.
class CropChooser {
 public:
  struct Crop {
    int index = 0;       // Among the frame's detections.
    bool shown = false;  // It is also worth keeping a picture of.
    bool first = false;  // Of its tracklet.
  };

  explicit CropChooser(BodyPart part) : part_(part), associator_(part) {}

  // Takes each frame in turn.
  std::vector<Crop> add(const Observation& observation, double time_s);

 private:
  struct History {
    int hits = 0, crops = 0;
    double cropped_s = 0, shown_s = 0;
    double worth = 0;  // Of the last crop.
  };

  BodyPart part_;
  Associator associator_;
  std::map<int, History> histories_;  // By tracklet.
};

// From 0 to 1: how well a crop of the detection shows one person, whole and alone.
double crop_worth(const Observation& observation, BodyPart part, int index);

}  // namespace egotrack::crowd
