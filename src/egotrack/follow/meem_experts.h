#pragma once

#include <deque>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "egotrack/follow/meem_features.h"
#include "egotrack/follow/meem_svm.h"

namespace egotrack::meem {

// What an expert makes of a frame.
struct Opinion {
  cv::Point answer;
  double clarity = 0;  // The log-likelihood of its best hypothesis, less ten times the entropy of them all.
};

struct Opinions {
  std::vector<Opinion> of_experts;
  bool disagree = false;
};

// `scores` has a map of the same places for each expert. Places less than `reach` cells apart count as one.
Opinions opinions_on(std::span<const cv::Mat1f> scores, double reach);

// The live SVM, and frozen copies of its past that can put it right.
class Experts {
 public:
  static constexpr int kMost = 4;

  struct Answer {
    cv::Point2d place;  // To a fraction of a cell.
    float score = 0;
  };

  PrototypeSvm& live() { return experts_.back().svm; }
  const PrototypeSvm& live() const { return experts_.back().svm; }
  int size() const { return experts_.size(); }
  const PrototypeSvm& operator[](int index) const { return experts_[index].svm; }

  // Beyond kMost the oldest goes, but never the first: it alone has learned from nothing but the user's box.
  void take_snapshot();

  // Where the target is, on a map centred on where it was expected. If the experts disagree, and a frozen one has of
  // late been clearer than the live one, the live one is restored from it first.
  Answer consult(const CellMap& map, double reach);

 private:
  struct Expert {
    PrototypeSvm svm;
    std::deque<double> clarities;  // Of the last few frames.
  };

  std::vector<Expert> experts_{1};  // The oldest first, and the live one last.
};

// The top of the parabolas through a place and its neighbours.
cv::Point2d refined(const cv::Mat1f& scores, cv::Point place);

}  // namespace egotrack::meem
