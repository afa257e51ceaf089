#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "egotrack/follow/meem_kernels.h"
#include "egotrack/media/frame_source.h"

namespace egotrack::meem {

// Colour codes L, a, b and the local rank of L in 4 steps each. Grey codes L and the rank in 8.
enum class Palette { colour, grey };

Palette palette_of(const Picture& picture);

// About 144 cells in the shape of the box.
cv::Size template_of(const Box& target);

// The features of a part of a picture, on a grid of cells. A place is a template's top left cell.
class CellMap {
 public:
  // The grid on which `box` covers `shape` cells. `places` counts cells from the box's own place.
  CellMap(const Picture& picture, Palette palette, const Box& box, cv::Size shape, cv::Rect places);

  cv::Size places() const { return places_; }
  Box box_at(cv::Point2d place) const;

  // A sample's values lie in runs() from sample_at() on.
  const float* sample_at(cv::Point place) const { return codes_.ptr<float>(place.y) + place.x * kCodeLength; }
  Runs runs() const { return {shape_.height, shape_.width * kCodeLength, codes_.cols}; }

  // A copy whose samples can be learned together with those of a wider map.
  cv::Mat1f codes_with_stride(int stride) const;

  // The linear score of every place.
  cv::Mat1f scores(std::span<const float> weights, float bias) const;

 private:
  cv::Size shape_, places_;
  Box first_cell_;
  cv::Mat1f codes_;
};

}  // namespace egotrack::meem
