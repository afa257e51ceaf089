#pragma once

#include <vector>

#include "egotrack/follow/neural_chore.h"
#include "egotrack/follow/neural_senses.h"
#include "egotrack/models/vit_track.h"

namespace egotrack {

// Proposes the few boxes of a frame that are worth comparing with the memory of a lost target.
class Lookout {
 public:
  Lookout(const Senses& senses, const VitTrack& vit) : senses_(&senses), vit_(&vit) {}

  // Call once a frame, before anything else.
  void advance(const View& view);

  // With the detector, in some frames only. The nearest to the expected place come first.
  std::vector<Detection> sweep(const View& view, const WideSearch& search, double lost_s);
  // With VitTrack, in one part of the picture a call. This finds what no detector does.
  std::vector<Detection> scan(const View& view, const WideSearch& search, const VitTrack::Pattern& pattern);
  // With VitTrack, where the target is expected.
  std::vector<Detection> glance(const View& view, const Box& expected, const VitTrack::Pattern& pattern);
  // With the detector, whoever is about a target that is not lost.
  std::vector<Detection> census(const View& view, const Box& target);

  // What is at this box was examined, and is passed over for a while.
  void dismiss(const View& view, const Box& box);
  // The same for longer, if it is someone who stands in front of where the target was just lost.
  void dismiss_if_cover(const View& view, const Box& box, const Box& expected);

 private:
  std::vector<Detection> detect(const View& view, const Box& region, double height, const Box& expected);
  std::vector<Detection> without_dismissed(std::vector<Detection> found);

  struct Dismissed {
    Box box;
    double until_s;
    double least_height = 0;  // Of the boxes that are taken for it.

    bool is_cover() const { return least_height > 0; }
  };
  const Senses* senses_;
  const VitTrack* vit_;
  std::vector<Dismissed> dismissed_;
  Chore sweeping_, sweeping_anywhere_;
  int sweeps_ = 0, scans_ = 0;
};

}  // namespace egotrack
