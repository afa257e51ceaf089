#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <unistd.h>

#include <format>
#include <opencv2/core.hpp>

#include "egotrack/core/whole_file.h"
#include "egotrack/models/lean_network.h"
#include "egotrack/models/onnx_file.h"
#include "egotrack/models/onnx_graph.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

void on_every_instruction_set(const std::function<void()>& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

// A network of random weights, with each kind of step that reads its input a few rows at a time, and two narrow heads.
class MadeNetwork {
 public:
  explicit MadeNetwork(int seed) : random_(seed) {
    const int narrow = random_.uniform(2, 40), wide = 64 * random_.uniform(1, 4);
    std::string map = graph_.node("Sub", {"picture", graph_.floats(std::array{100.0F}, {1})});
    map = convolution(map, 3, narrow, 3, random_.uniform(1, 3));
    map = graph_.node("PRelu", {map, weights({narrow, 1, 1})});
    map = graph_.node("Relu", {convolution(map, narrow, narrow, 3, random_.uniform(1, 3), narrow)});
    map = convolution(map, narrow, wide, 1);
    const std::string pooled = graph_.node("MaxPool", {map}, {{"kernel_shape", {3, 3}}, {"pads", {1, 1, 1, 1}}});
    map = graph_.node("Add", {pooled, convolution(convolution(map, wide, wide, 3, 1, wide), wide, wide, 1)});
    spec.input = {"picture", {1, 3, TensorSpec::kAny, TensorSpec::kAny}};
    *model_.mutable_graph()->add_input() = declared(spec.input);
    for (const int channels : {2, 5})
      add_output(convolution(convolution(map, wide, channels, 1), channels, channels, 3, 1, channels), channels);
    model_.set_ir_version(8);
    model_.add_opset_import()->set_version(13);
    write_whole_file(path, model_.SerializeAsString());
  }
  ~MadeNetwork() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  const fs::path path = fs::temp_directory_path() / std::format("egotrack-lean-{}.onnx", getpid());
  NetworkSpec spec;

 private:
  std::string weights(const Integers& shape) {
    cv::Mat values(std::vector<int>(shape.begin(), shape.end()), CV_32F);
    random_.fill(values, cv::RNG::NORMAL, 0, 1);
    return graph_.floats({values.ptr<float>(), values.total()}, shape);
  }

  std::string convolution(const std::string& map, int inputs, int outputs, int side, int stride = 1, int groups = 1) {
    const std::string made =
        graph_.node("Conv", {map, weights({outputs, inputs / groups, side, side}), weights({outputs})},
                    {{"kernel_shape", {side, side}}, {"strides", {stride, stride}}, {"pads", Integers(4, side / 2)}});
    graph_.attribute("group", onnx::AttributeProto::INT).set_i(groups);
    return made;
  }

  void add_output(const std::string& map, int channels) {
    const std::string turned = graph_.node("Transpose", {map}, {{"perm", {0, 2, 3, 1}}});
    const std::string cells = graph_.node("Reshape", {turned, graph_.integers({1, -1, channels})});
    spec.outputs.push_back({cells, {1, TensorSpec::kAny, channels}});
    *model_.mutable_graph()->add_output() = declared(spec.outputs.back());
  }

  cv::RNG random_;
  onnx::ModelProto model_;
  GraphWriter graph_{*model_.mutable_graph()};
};

TEST(LeanNetwork, AgreesWithOnnxRuntimeOnPicturesOfAnyShape) {
  for (int seed = 1; const cv::Size size : {cv::Size(1, 1), {7, 150}, {210, 9}, {45, 67}, {101, 52}, {64, 64}}) {
    const MadeNetwork made(seed++);
    cv::Mat picture(size, CV_8UC3);
    cv::RNG(seed).fill(picture, cv::RNG::UNIFORM, 0, 256);
    const std::vector<cv::Mat> expected = Network(made.path, made.spec, Device::cpu).run(picture);
    on_every_instruction_set([&] {
      for (const bool bytes : {false, true}) {
        const std::vector<cv::Mat> found = LeanNetwork(lean_plan(made.path, made.spec).value(), bytes).run(picture);
        for (int i = 0; i < 2; ++i)
          EXPECT_LT(cv::norm(found[i], expected[i], cv::NORM_RELATIVE | cv::NORM_L2), bytes ? 0.06 : 0.003) << size;
      }
    });
  }
}

// A sum is largest where the values are the weights themselves, and a pair of products where two hold all the weight.
TEST(LeanNetwork, NoSumOverflows) {
  constexpr int kInputs = 1024;
  cv::Mat1f patterns = cv::Mat1f::zeros(6, kInputs);
  patterns.row(0) = 1;
  patterns.row(1) = -1;
  patterns(2, 0) = patterns(2, 1) = 1;
  patterns(3, 0) = patterns(3, 1) = -1;
  patterns(4, 7) = 1;
  cv::RNG(3).fill(patterns.row(5), cv::RNG::NORMAL, 0, 1);
  const cv::Mat1f expected = patterns * patterns.t();
  on_every_instruction_set([&] {
    for (const bool bytes : {false, true}) {
      lean::Step step{.channels = patterns.rows, .weights = {patterns.reshape(1, 1)}, .biases = std::vector<float>(16)};
      lean::pack_convolution(step, kInputs, kInputs, bytes);
      ASSERT_EQ(step.packed.in_bytes, bytes);
      cv::Mat1f found(patterns.rows, lean::kPanel);
      lean::convolve(step, {patterns[0], 1, patterns.rows, kInputs, kInputs},
                     {found[0], 1, patterns.rows, patterns.rows, lean::kPanel}, 0);
      for (int i = 0; i < patterns.rows; ++i)
        for (int j = 0; j < patterns.rows; ++j)
          EXPECT_NEAR(found(i, j), expected(i, j), 0.03 * std::sqrt(expected(i, i) * expected(j, j))) << i << j;
    }
  });
}

}  // namespace
}  // namespace egotrack
