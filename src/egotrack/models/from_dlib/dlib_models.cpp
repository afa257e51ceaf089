#include "egotrack/models/from_dlib/dlib_models.h"

#include <dlib/dnn/core.h>
#include <dlib/dnn/input.h>
#include <dlib/dnn/layers.h>
#include <dlib/dnn/loss.h>
#include <dlib/dnn/visitors.h>
#include <dlib/image_processing/shape_predictor.h>
#include <dlib/image_transforms/interpolation.h>

#include <fstream>

namespace egotrack::dlib_models {
namespace {

// A file of dlib's holds weights only, and loads into a type that spells out the same layers, the last one outermost.
template <long Filters, long Size, int Stride, typename Input>
using Normalised = dlib::affine<dlib::con<Filters, Size, Size, Stride, Stride, Input>>;
template <long Filters, long Size, int Stride, typename Input>
using Rectified = dlib::relu<Normalised<Filters, Size, Stride, Input>>;

using Pyramid = dlib::input_rgb_image_pyramid<dlib::pyramid_down<6>>;
using Eighth = Rectified<32, 5, 2, Rectified<32, 5, 2, Rectified<16, 5, 2, Pyramid>>>;
using Features = Rectified<45, 5, 1, Rectified<45, 5, 1, Rectified<45, 5, 1, Eighth>>>;
using Detector = dlib::loss_mmod<dlib::con<1, 9, 9, 1, 1, Features>>;

template <long Filters, int Stride, typename Input>
using Branch = Normalised<Filters, 3, 1, Rectified<Filters, 3, Stride, dlib::tag1<Input>>>;
template <long Filters, typename Input>
using Same = dlib::relu<dlib::add_prev1<Branch<Filters, 1, Input>>>;
template <long Filters, typename Input>
using Halved =
    dlib::relu<dlib::add_prev2<dlib::avg_pool<2, 2, 2, 2, dlib::skip1<dlib::tag2<Branch<Filters, 2, Input>>>>>>;

using Stem = dlib::max_pool<3, 3, 2, 2, Rectified<32, 7, 2, dlib::input_rgb_image_sized<150>>>;
using Stage1 = Same<32, Same<32, Same<32, Stem>>>;
using Stage2 = Same<64, Same<64, Same<64, Halved<64, Stage1>>>>;
using Stage3 = Same<128, Same<128, Halved<128, Stage2>>>;
using Stage4 = Same<256, Same<256, Halved<256, Stage3>>>;
using Embedder = dlib::loss_metric<dlib::fc_no_bias<128, dlib::avg_pool_everything<Halved<256, Stage4>>>>;

using Image = dlib::matrix<dlib::rgb_pixel>;

const std::string weights_folder = EGOTRACK_DLIB_WEIGHTS;
const std::string detector_path = weights_folder + "/mmod_human_face_detector.dat";
const std::string aligner_path = weights_folder + "/shape_predictor_5_face_landmarks.dat";
const std::string embedder_path = weights_folder + "/dlib_face_recognition_resnet_model_v1.dat";

template <typename Model>
Model& loaded(const std::string& path) {
  static Model model;
  [[maybe_unused]] static const bool once = (dlib::deserialize(path) >> model, true);
  return model;
}

std::vector<float> values(const dlib::tensor& tensor) { return {tensor.begin(), tensor.end()}; }

Layer sliding(Layer::Kind kind, int size, int stride, int padding) {
  return {.kind = kind, .window = {size, size}, .stride = {stride, stride}, .padding = {padding, padding}};
}

template <long Filters, long Size, int Stride, int Padding>
Layer describe(const dlib::con_<Filters, Size, Size, Stride, Stride, Padding, Padding>& layer) {
  const dlib::tensor& all = layer.get_layer_params();
  Layer convolution = sliding(Layer::Kind::convolution, Size, Stride, Padding);
  convolution.outputs = Filters;
  convolution.weights.assign(all.begin(), all.end() - Filters);
  convolution.biases.assign(all.end() - Filters, all.end());
  return convolution;
}

Layer describe(const dlib::affine_& layer) {
  return {.kind = Layer::Kind::affine, .weights = values(layer.get_gamma()), .biases = values(layer.get_beta())};
}

Layer describe(const dlib::relu_& /*layer*/) { return {Layer::Kind::relu}; }

template <long Size, int Stride, int Padding>
Layer describe(const dlib::max_pool_<Size, Size, Stride, Stride, Padding, Padding>& /*layer*/) {
  return sliding(Layer::Kind::max_pool, Size, Stride, Padding);
}

template <long Size, int Stride, int Padding>
Layer describe(const dlib::avg_pool_<Size, Size, Stride, Stride, Padding, Padding>& /*layer*/) {
  return sliding(Layer::Kind::average_pool, Size, Stride, Padding);
}

template <unsigned long Outputs>
Layer describe(const dlib::fc_<Outputs, dlib::FC_NO_BIAS>& layer) {
  return {.kind = Layer::Kind::fully_connected, .outputs = Outputs, .weights = values(layer.get_layer_params())};
}

template <template <typename> class Tag>
Layer describe(const dlib::add_prev_<Tag>& /*layer*/) {
  return {.kind = Layer::Kind::add, .tag = dlib::tag_id<Tag>::id};
}

struct LayerLister {
  Layers* layers;

  template <typename Details, typename Input, typename Enabled>
  void operator()(std::size_t /*index*/, dlib::add_layer<Details, Input, Enabled>& layer) const {
    layers->push_back(describe(layer.layer_details()));
  }
  template <unsigned long Id, typename Input, typename Enabled>
  void operator()(std::size_t /*index*/, dlib::add_tag_layer<Id, Input, Enabled>& /*layer*/) const {
    layers->push_back({.kind = Layer::Kind::tag, .tag = Id});
  }
  template <template <typename> class Tag, typename Input>
  void operator()(std::size_t /*index*/, dlib::add_skip_layer<Tag, Input>& /*layer*/) const {
    layers->push_back({.kind = Layer::Kind::skip, .tag = dlib::tag_id<Tag>::id});
  }
  void operator()(std::size_t /*index*/, auto& /*input_or_loss*/) const {}
};

Layers layers_of(auto& network) {
  Layers layers;
  dlib::visit_layers_backwards(network, LayerLister{&layers});
  return layers;
}

Image image_of(const cv::Mat& bgr) {
  Image image(bgr.rows, bgr.cols);
  for (int row = 0; row < bgr.rows; ++row) {
    for (int column = 0; column < bgr.cols; ++column) {
      const auto& pixel = bgr.at<cv::Vec3b>(row, column);
      image(row, column) = {pixel[2], pixel[1], pixel[0]};
    }
  }
  return image;
}

dlib::full_object_detection shape_in(const Image& image, const Box& face) {
  const dlib::rectangle corners(cvRound(face.left), cvRound(face.top), cvRound(face.right()), cvRound(face.bottom()));
  return loaded<dlib::shape_predictor>(aligner_path)(image, corners);
}

cv::Mat table(const std::vector<float>& numbers, const std::vector<int>& shape) {
  return cv::Mat(numbers, true).reshape(1, shape);
}

}  // namespace

Layers detector_layers() { return layers_of(loaded<Detector>(detector_path)); }

Layers embedder_layers() { return layers_of(loaded<Embedder>(embedder_path)); }

std::map<std::string, cv::Mat> aligner_tables() {
  // shape_predictor keeps these private. Its file holds them in this order.
  int version = 0;
  dlib::matrix<float, 0, 1> mean_shape;
  std::vector<std::vector<dlib::impl::regression_tree>> forests;
  std::vector<std::vector<unsigned long>> anchors;
  std::vector<std::vector<dlib::vector<float, 2>>> offsets;
  dlib::deserialize(aligner_path) >> version >> mean_shape >> forests >> anchors >> offsets;

  std::vector<float> probes, splits, leaves;
  for (std::size_t stage = 0; stage < forests.size(); ++stage) {
    for (std::size_t i = 0; i < anchors[stage].size(); ++i)
      probes.insert(probes.end(),
                    {static_cast<float>(anchors[stage][i]), offsets[stage][i].x(), offsets[stage][i].y()});
    for (const dlib::impl::regression_tree& tree : forests[stage]) {
      for (const dlib::impl::split_feature& split : tree.splits)
        splits.insert(splits.end(), {static_cast<float>(split.idx1), static_cast<float>(split.idx2), split.thresh});
      for (const auto& leaf : tree.leaf_values) leaves.insert(leaves.end(), leaf.begin(), leaf.end());
    }
  }
  const int stages = std::ssize(forests), trees = std::ssize(forests[0]), ends = std::ssize(forests[0][0].leaf_values);
  return {{"mean_shape", table({mean_shape.begin(), mean_shape.end()}, {5, 2})},
          {"probes", table(probes, {stages, static_cast<int>(anchors[0].size()), 3})},
          {"splits", table(splits, {stages, trees, ends - 1, 3})},
          {"leaves", table(leaves, {stages, trees, ends, 10})}};
}

cv::Mat detector_scores(const cv::Mat& bgr) {
  auto& detector = loaded<Detector>(detector_path);
  const Image image = image_of(bgr);
  dlib::resizable_tensor input;
  detector.to_tensor(&image, &image + 1, input);  // dlib runs no network that has not made a tensor of its own.
  dlib::input_rgb_image().to_tensor(&image, &image + 1, input);
  const dlib::tensor& scores = detector.subnet().forward(input);
  return table(values(scores), {static_cast<int>(scores.nr()), static_cast<int>(scores.nc())});
}

std::vector<Box> faces(const cv::Mat& bgr) {
  std::vector<Box> boxes;
  for (const dlib::mmod_rect& face : loaded<Detector>(detector_path)(image_of(bgr))) {
    const dlib::drectangle box = face.rect;
    boxes.push_back({box.left(), box.top(), box.width(), box.height()});
  }
  return boxes;
}

std::vector<Point> landmarks(const cv::Mat& bgr, const Box& face) {
  const dlib::full_object_detection shape = shape_in(image_of(bgr), face);
  std::vector<Point> points;
  points.reserve(shape.num_parts());
  for (unsigned long i = 0; i < shape.num_parts(); ++i)
    points.push_back({static_cast<double>(shape.part(i).x()), static_cast<double>(shape.part(i).y())});
  return points;
}

cv::Mat chip(const cv::Mat& bgr, const Box& face) {
  const Image image = image_of(bgr);
  dlib::matrix<dlib::bgr_pixel> pixels;
  dlib::extract_image_chip(image, dlib::get_face_chip_details(shape_in(image, face), 150, 0.25), pixels);
  return cv::Mat(150, 150, CV_8UC3, &pixels(0, 0)).clone();
}

cv::Mat embedding(const cv::Mat& chip) {
  const dlib::matrix<float, 0, 1> vector = loaded<Embedder>(embedder_path)(image_of(chip));
  return table({vector.begin(), vector.end()}, {1, 128});
}

}  // namespace egotrack::dlib_models
