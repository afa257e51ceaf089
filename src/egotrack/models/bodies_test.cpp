#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <unistd.h>

#include <format>
#include <opencv2/core.hpp>

#include "egotrack/core/whole_file.h"
#include "egotrack/media/video_source.h"
#include "egotrack/models/body_detector.h"
#include "egotrack/models/body_embedder.h"
#include "egotrack/models/model_files.h"
#include "egotrack/models/onnx_file.h"
#include "egotrack/models/onnx_graph.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

class Bodies : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(folder)) GTEST_SKIP() << "needs " << folder;
    street = VideoSource("../shared/data/video/many-tud-campus/video.mp4").read(0, 640);
  }

  std::vector<float> embedding_by(const fs::path& osnet) const {
    Detection body{.box = walker};
    BodyEmbedder({.files = {{osnet}}}).embed(street, body);
    return body.embedding;
  }

  const fs::path folder = "../shared/models";
  const Box walker{398, 181, 121, 229};  // As labelled.
  Picture street;
};

TEST_F(Bodies, AreFoundAtAnySize) {
  const BodyDetector detector({.files = {{folder / kYoloxFile}}});
  for (const int long_side : {200, 416, 700})
    EXPECT_TRUE(std::ranges::any_of(detector.detect(street, long_side), [&](const Detection& body) {
      return body.score > 0.6 && iou(body.box, walker) > 0.6;
    })) << long_side;
}

TEST_F(Bodies, LeanNetworksAgreeWithOnnxRuntimeOnEveryInstructionSet) {
  constexpr int kAny = TensorSpec::kAny;
  const NetworkSpec yolox{{"images", {1, 3, kAny, kAny}}, {{"output", {1, kAny, 85}}}};
  const NetworkSpec osnet{{"", {kAny, 3, 256, 128}}, {{"", {kAny, 512}}}};
  const cv::Mat crop = street.bgr(cv::Rect(394, 170, 128, 256));
  for (auto [path, spec, input] :
       {std::tuple{folder / kYoloxFile, yolox, picture_tensor(crop, {160, 256}, Channels::bgr)},
        {folder / kOsnetFile, osnet, imagenet_tensor(crop)},
        {folder / "other" / kOsnetFile, osnet, imagenet_tensor(crop)}}) {
    ASSERT_TRUE(lean_plan(path, spec)) << path;
    const cv::Mat expected = Network(path, spec, Device::cpu).run(input)[0];
    spec.lean = true;
    const Network lean(path, spec, Device::cpu);
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_LT(cv::norm(lean.run(input)[0], expected, cv::NORM_RELATIVE | cv::NORM_L2), 0.02)
          << path << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST_F(Bodies, AnExportWithABatchOfSixteenGivesTheSameVectorWhoeverRunsIt) {
  onnx::ModelProto model;
  ASSERT_TRUE(model.ParseFromString(read_model_file(folder / kOsnetFile)));
  onnx::GraphProto& graph = *model.mutable_graph();
  GraphWriter writer(graph);
  *graph.mutable_input(0) = declared({"crops", {16, 3, 256, 128}});
  graph.mutable_node(0)->set_input(0, "crops");
  for (onnx::NodeProto& node : *graph.mutable_node())
    if (node.op_type() == "Reshape") node.set_input(1, writer.integers({16, -1}));

  const fs::path copy = fs::temp_directory_path() / std::format("egotrack-bodies-{}", getpid()) / kOsnetFile;
  fs::create_directories(copy.parent_path());
  for (const bool lean : {true, false}) {
    const std::string last = graph.output(0).name();
    *graph.mutable_output(0) = declared({lean ? last : writer.node("Abs", {last}), {16, 512}});
    write_whole_file(copy, model.SerializeAsString());
    EXPECT_LT(cv::norm(embedding_by(copy), embedding_by(folder / kOsnetFile)), 0.02) << lean;
  }
  fs::remove_all(copy.parent_path());
}

}  // namespace
}  // namespace egotrack
