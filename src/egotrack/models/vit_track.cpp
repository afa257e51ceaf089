#include "egotrack/models/vit_track.h"

#include <algorithm>
#include <cstring>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "egotrack/models/model_files.h"
#include "egotrack/models/onnx_graph.h"

namespace egotrack {
namespace {

constexpr int kCellPixels = 16, kCellsPerSide = 4;  // The target's side is always scaled to four cells.
constexpr int kPatternCells = 8, kTrainedCells = 16;

void keep_middle_positions(onnx::TensorProto& table, int cells) {
  const std::size_t cell_bytes = table.raw_data().size() / table.dims(1);
  const int margin = (kTrainedCells - cells) / 2;
  std::string kept;
  for (int row = margin; row < margin + cells; ++row)
    kept += table.raw_data().substr((row * kTrainedCells + margin) * cell_bytes, cells * cell_bytes);
  table.set_raw_data(kept);
  table.set_dims(1, cells * cells);
}

void recount_cells(onnx::TensorProto& sizes, int cells) {
  constexpr int kOfPattern = kPatternCells * kPatternCells, kOfSearch = kTrainedCells * kTrainedCells;
  const std::map<int64_t, int64_t> counts{
      {kTrainedCells, cells}, {-kOfSearch, -cells * cells}, {kOfPattern + kOfSearch, kOfPattern + cells * cells}};
  std::string& bytes = *sizes.mutable_raw_data();
  for (std::size_t at = 0; at + sizeof(int64_t) <= bytes.size(); at += sizeof(int64_t)) {
    int64_t size = 0;
    std::memcpy(&size, &bytes[at], sizeof size);
    if (counts.contains(size)) std::memcpy(&bytes[at], &counts.at(size), sizeof size);
  }
}

// A transformer takes any number of cells. Only its table of positions and a few stored sizes say otherwise.
void narrow(onnx::GraphProto& graph, int cells) {
  for (onnx::TensorProto& tensor : *graph.mutable_initializer()) {
    if (tensor.data_type() == onnx::TensorProto::INT64 && tensor.has_raw_data()) recount_cells(tensor, cells);
    if (tensor.dims_size() == 3 && tensor.dims(1) == kTrainedCells * kTrainedCells)
      keep_middle_positions(tensor, cells);
  }
  for (auto* tensors : {graph.mutable_input(), graph.mutable_output()})
    for (onnx::ValueInfoProto& tensor : *tensors)
      for (auto& axis : *tensor.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim())
        if (axis.dim_value() == kTrainedCells || axis.dim_value() == kTrainedCells * kCellPixels)
          axis.set_dim_value(axis.dim_value() / kTrainedCells * cells);
}

NetworkSpec spec_for(int cells) {
  const auto map = [&](const char* name, int values) { return TensorSpec{name, {1, values, cells, cells}}; };
  const auto picture = [](const char* name, int side) {
    return TensorSpec{name, {1, 3, side * kCellPixels, side * kCellPixels}};
  };
  return {.input = picture("search", cells),
          .outputs = {map("output1", 1), map("output2", 2), map("output3", 2)},
          .further_inputs = {picture("template", kPatternCells)},
          .adapt = [cells](onnx::GraphProto& graph) { narrow(graph, cells); }};
}

// The square of this many cells about a box, black where it leaves the picture.
cv::Mat square_about(const Picture& picture, const Box& target, int cells) {
  const Box box = target.scaled(picture.scale());
  const int side = cells * kCellPixels;
  const double step = box.side() / (kCellsPerSide * kCellPixels), to_first = (1 - side) * step / 2 - 0.5;
  const cv::Matx23d picture_from_square(step, 0, box.centre().x + to_first, 0, step, box.centre().y + to_first);
  cv::Mat square;
  cv::warpAffine(picture.bgr, square, picture_from_square, {side, side}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  return imagenet_tensor(square);
}

double hann(int cell, int cells) {
  const int among_trained = cell + (kTrainedCells - cells) / 2;
  return 0.5 - 0.5 * std::cos(2 * std::numbers::pi * (among_trained + 1) / (kTrainedCells + 1));
}

}  // namespace

VitTrack::VitTrack(const ModelSet& models, Reach reach)
    : cells_(static_cast<int>(reach) * kCellsPerSide),
      network_(models.path(kVittrackFile), spec_for(cells_), Device::cpu) {}

VitTrack::Pattern VitTrack::pattern_of(const Picture& picture, const Box& target) {
  return {square_about(picture, target, kPatternCells)};
}

VitTrack::Match VitTrack::find(const Picture& picture, const Pattern& pattern, const Box& expected) const {
  const std::vector<cv::Mat> maps = network_.run(square_about(picture, expected, cells_), {pattern.tensor});
  const float *confidence = maps[0].ptr<float>(), *size = maps[1].ptr<float>(), *offset = maps[2].ptr<float>();
  const int count = cells_ * cells_;
  std::vector<double> preferred(count);
  for (int cell = 0; cell < count; ++cell)
    preferred[cell] = confidence[cell] * hann(cell % cells_, cells_) * hann(cell / cells_, cells_);
  const int peak = std::ranges::max_element(preferred) - preferred.begin(), column = peak % cells_, row = peak / cells_;

  const double cell = expected.side() / kCellsPerSide, trained_square = cell * kTrainedCells;
  const Point centre{expected.centre().x + (column + offset[peak] - cells_ / 2.0) * cell,
                     expected.centre().y + (row + offset[count + peak] - cells_ / 2.0) * cell};
  return {Box::around(centre, size[peak] * trained_square, size[count + peak] * trained_square), confidence[peak]};
}

}  // namespace egotrack
