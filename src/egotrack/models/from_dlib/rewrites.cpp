#include "egotrack/models/from_dlib/rewrites.h"

#include <array>
#include <opencv2/core.hpp>

namespace egotrack {
namespace {

// dlib's input layer subtracts a mean colour and divides by 256. The first convolution has no padding, so it can do
// both.
void take_raw_colours(Layer& convolution) {
  constexpr std::array mean_rgb{122.782, 117.001, 104.298};
  const int window = convolution.window.area();
  for (std::size_t i = 0; i < convolution.weights.size(); ++i) {
    convolution.weights[i] /= 256;
    convolution.biases[i / (3 * window)] -= convolution.weights[i] * mean_rgb[i / window % 3];
  }
}

void absorb(Layer& convolution, const Layer& affine) {
  const std::size_t per_filter = convolution.weights.size() / convolution.outputs;
  for (std::size_t i = 0; i < convolution.weights.size(); ++i) convolution.weights[i] *= affine.weights[i / per_filter];
  for (int i = 0; i < convolution.outputs; ++i)
    convolution.biases[i] = convolution.biases[i] * affine.weights[i] + affine.biases[i];
}

void widen(Layer& convolution, int inputs, int outputs) {
  const cv::Mat filters = cv::Mat(convolution.weights).reshape(1, convolution.outputs);
  cv::Mat wider = cv::Mat::zeros(outputs, inputs * convolution.window.area(), CV_32F);
  filters.copyTo(wider({{}, filters.size()}));
  convolution.weights = wider.reshape(1, 1);
  convolution.biases.resize(outputs);
  convolution.outputs = outputs;
}

std::array<Layer, 2> column_and_row(const Layer& whole, int rank) {
  const int side = whole.window.width;
  // With a row for each input and filter row, and a column for each output and filter column, the best pair of
  // convolutions is the best approximation of that rank.
  cv::Mat arranged;
  cv::transposeND(cv::Mat(whole.weights).reshape(1, {whole.outputs, whole.convolution_inputs() * side, side}),
                  {1, 0, 2}, arranged);
  const cv::SVD svd(arranged.reshape(1, {whole.convolution_inputs() * side, whole.outputs * side}));
  const cv::Mat columns = cv::Mat::diag(svd.w.rowRange(0, rank)) * svd.u.colRange(0, rank).t();
  cv::Mat rows;
  cv::transposeND(svd.vt.rowRange(0, rank).reshape(1, {rank, whole.outputs, side}), {1, 0, 2}, rows);

  Layer column = whole, row = whole;
  column.window.width = column.stride.width = row.window.height = row.stride.height = 1;
  column.padding.width = row.padding.height = 0;
  column.outputs = rank;
  column.weights.assign(columns.begin<float>(), columns.end<float>());
  column.biases.assign(rank, 0);
  row.weights.assign(rows.begin<float>(), rows.end<float>());
  return {column, row};
}

}  // namespace

Layers folded(const Layers& layers) {
  Layers result;
  for (const Layer& layer : layers) {
    if (layer.kind == Layer::Kind::affine) {
      absorb(result.back(), layer);
    } else {
      result.push_back(layer);
    }
  }
  take_raw_colours(result.front());
  return result;
}

Layers in_eights(Layers layers) {
  int channels = 3;
  for (Layer& layer : layers) {
    if (layer.kind != Layer::Kind::convolution) continue;
    widen(layer, channels, &layer == &layers.back() ? layer.outputs : cv::alignSize(layer.outputs, 8));
    channels = layer.outputs;
  }
  return layers;
}

Layers separated(const Layers& layers, std::span<const int> ranks) {
  Layers result;
  auto rank = ranks.begin();
  for (const Layer& layer : layers) {
    if (const int kept = layer.kind == Layer::Kind::convolution ? *rank++ : 0; kept > 0) {
      for (const Layer& half : column_and_row(layer, kept)) result.push_back(half);
    } else {
      result.push_back(layer);
    }
  }
  return result;
}

}  // namespace egotrack
