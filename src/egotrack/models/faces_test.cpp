#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <format>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/media/photo_source.h"
#include "egotrack/models/alignment.h"
#include "egotrack/models/bundled.h"
#include "egotrack/models/face_aligner.h"
#include "egotrack/models/face_networks.h"
#include "egotrack/models/from_dlib/dlib_models.h"
#include "egotrack/models/model_files.h"
#include "egotrack/models/model_store.h"
#include "egotrack/models/onnx_file.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

const fs::path packages = EGOTRACK_PYTHON_PACKAGES, standard_folder = "../shared/models";

struct Portrait {
  cv::Mat bgr;
  Box face;  // From forehead to chin.

  Picture picture() const { return {bgr, bgr.size()}; }
};

const Portrait& collins() {
  static const Portrait portrait{read_photo(packages / "skimage/data/astronaut.png", 1000).bgr, {178, 63, 90, 114}};
  return portrait;
}

const Portrait& hopper() {
  static const Portrait portrait{read_photo(packages / "matplotlib/mpl-data/sample_data/grace_hopper.jpg", 1000).bgr,
                                 {172, 115, 184, 216}};
  return portrait;
}

double cosine(const Detection& a, const Detection& b) {
  return std::inner_product(a.embedding.begin(), a.embedding.end(), b.embedding.begin(), 0.0);
}

double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

cv::Mat output(const Network& network, const cv::Mat& bgr) {
  const cv::Mat values = network.run(picture_tensor(bgr, bgr.size(), Channels::rgb))[0];
  return values.reshape(1, {1, static_cast<int>(values.total())});
}

class EachSet : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "standard" && !fs::exists(standard_folder)) GTEST_SKIP() << "needs " << standard_folder;
    models = open_models(GetParam() == "standard" ? standard_folder.string() : "bundled");
    detector = load_face_detector(models);
    embedder = load_face_embedder(models);
  }

  Detection best_face(const Picture& picture) const {
    Detection face = detector->detect(picture).at(0);
    embedder->embed(picture, face);
    return face;
  }

  ModelSet models;
  std::unique_ptr<FaceDetector> detector;
  std::unique_ptr<FaceEmbedder> embedder;
};

INSTANTIATE_TEST_SUITE_P(Faces, EachSet, testing::Values("standard", "bundled"),
                         [](const auto& set) { return set.param; });

TEST_P(EachSet, FindsOneSureFaceInAPortrait) {
  for (const Portrait& portrait : {collins(), hopper()}) {
    const std::vector<Detection> faces = detector->detect(portrait.picture());
    ASSERT_EQ(std::ranges::count_if(faces, [](const Detection& face) { return face.score >= 0.75; }), 1);
    EXPECT_GT(iou(faces[0].box, portrait.face), 0.7);
    const Landmarks average = landmarks_of({.box = portrait.face});
    for (std::size_t i = 0; i < average.size(); ++i)
      EXPECT_LT(distance(faces[0].landmarks.value()[i], average[i]), 0.15 * portrait.face.width) << "landmark " << i;
  }
}

TEST_P(EachSet, AnswersInFullSizePixels) {
  const Detection small = best_face(collins().picture()), large = best_face({collins().bgr, collins().bgr.size() * 4});
  EXPECT_GT(iou(large.box, small.box.scaled(4)), 0.999);
  EXPECT_GT(cosine(large, small), 0.999);
}

TEST_P(EachSet, ClipsAFaceThatThePictureCuts) {
  const cv::Mat cut = collins().bgr.rowRange(85, 512);
  const Box box = best_face({cut, cut.size()}).box;
  EXPECT_GE(box.top, 0);
  EXPECT_GT(iou(box, {178, 0, 90, 92}), 0.7);
}

TEST_P(EachSet, FindsNobodyInBlankPicturesOfAnyShape) {
  for (const cv::Size size : {cv::Size(1, 1), {3, 2000}, {2000, 3}, {29, 29}, {641, 479}})
    EXPECT_EQ(detector->detect({cv::Mat(size, CV_8UC3, cv::Scalar::all(128)), size}).size(), 0) << size;
}

TEST_P(EachSet, TellsTwoPeopleApartAndTrustsABlurredFaceLess) {
  cv::Mat changed, blurred;
  cv::warpAffine(0.5 * collins().bgr, changed, cv::getRotationMatrix2D({220, 120}, 12, 0.8), collins().bgr.size());
  const Detection first = best_face(collins().picture()), again = best_face({changed, changed.size()});
  EXPECT_NEAR(cosine(first, first), 1, 1e-5);
  EXPECT_GT(cosine(first, again), 0.7);
  EXPECT_LT(cosine(first, best_face(hopper().picture())), 0.35);

  cv::GaussianBlur(collins().bgr, blurred, {}, 8);
  Detection vague = first;
  embedder->embed({blurred, blurred.size()}, vague);
  EXPECT_LT(vague.quality, first.quality - 0.2);
}

TEST_P(EachSet, EmbedsABoxWithoutLandmarks) {
  Detection given{.box = collins().face};
  embedder->embed(collins().picture(), given);
  EXPECT_GT(cosine(given, best_face(collins().picture())), 0.6);
}

TEST_P(EachSet, GivesTheSameResultsFromManyThreads) {
  const std::array pictures{collins().picture(), hopper().picture()};
  const std::array alone{best_face(pictures[0]), best_face(pictures[1])};
  tbb::parallel_for(0, 6, [&](int i) {
    const Detection face = best_face(pictures[i % 2]);
    EXPECT_EQ(face.box, alone[i % 2].box);
    EXPECT_EQ(face.embedding, alone[i % 2].embedding);
  });
}

TEST_P(EachSet, StaysOnTheCpuWithoutACudaProvider) {
  EXPECT_EQ(load_face_detector(models, Device::cuda)->device(), Device::cpu);
}

TEST(Bundled, DetectorAgreesWithDlib) {
  const cv::Mat part = collins().bgr(cv::Rect(130, 30, 203, 180));
  const cv::Mat expected = dlib_models::detector_scores(part).reshape(1, 1);
  const cv::Mat found = output(Network(open_models("bundled").path(kMmodFile), mmod_spec(), Device::cpu), part);
  EXPECT_GT(cv::countNonZero(expected > 0), 0);
  EXPECT_LT(cv::norm(found, expected, cv::NORM_INF), 1e-4);
}

TEST(Bundled, FindsTheFaceThatDlibsPyramidFinds) {
  const cv::Mat part = collins().bgr(cv::Rect(80, 0, 300, 240));
  const std::vector<Box> expected = dlib_models::faces(part);
  const std::vector<Detection> found = load_face_detector(open_models("bundled"))->detect({part, part.size()});
  ASSERT_EQ(expected.size(), 1);
  ASSERT_EQ(found.size(), 1);
  EXPECT_LT(distance(found[0].box.centre(), expected[0].centre()), 0.1 * expected[0].width);
  EXPECT_GT(iou(found[0].box, expected[0]), 0.5);
}

TEST(Bundled, AlignerAndEmbedderAgreeWithDlib) {
  const ModelSet models = open_models("bundled");
  const FaceAligner aligner(models.path(kAlignerFile));
  const Network resnet(models.path(kResnetFile), resnet_spec(), Device::cpu);
  for (const auto& [bgr, square] :
       {std::pair{collins().bgr, Box{175, 72, 98, 98}}, {hopper().bgr, {165, 125, 200, 200}}}) {
    const FivePoints points = aligner.locate(bgr, square);
    const std::vector<Point> rounded = dlib_models::landmarks(bgr, square);
    for (std::size_t i = 0; i < points.size(); ++i) EXPECT_LT(distance(points[i], rounded.at(i)), 0.71);

    const cv::Mat chip = dlib_models::chip(bgr, square), expected = dlib_models::embedding(chip);
    EXPECT_LT(cv::norm(output(resnet, chip), expected, cv::NORM_INF), 1e-5);
    // From our own detection and chip, it is still well within the 0.6 at which dlib tells people apart.
    const Picture picture{bgr, bgr.size()};
    const Landmarks landmarks = landmarks_of(load_face_detector(models)->detect(picture).at(0));
    const cv::Mat own_chip = face_chip(picture, landmarks, kResnetChipLandmarks, kResnetChipSide);
    EXPECT_LT(cv::norm(output(resnet, own_chip), expected), 0.2);
  }
}

// The smallest is only a hint to the coarse pass, and the next two lie so close that the fine pass sees them together.
TEST(YuNet, FindsFacesOfEverySizeOnceAndInTheirPlaces) {
  if (!fs::exists(standard_folder)) GTEST_SKIP() << "needs " << standard_folder;
  const cv::Rect head(123, 20, 200, 200);
  cv::Mat bgr(384, 512, CV_8UC3, cv::Scalar::all(128));
  std::vector<Box> placed;
  for (const cv::Rect place : {cv::Rect(440, 30, 36, 36), {0, 0, 60, 60}, {60, 10, 60, 60}, {290, 184, 200, 200}}) {
    cv::resize(collins().bgr(head), bgr(place), place.size(), 0, 0, cv::INTER_AREA);
    const double scale = 1.0 * place.width / head.width;
    const Motion to_place{.cosine = scale, .shift = {place.x - scale * head.x, place.y - scale * head.y}};
    placed.push_back(to_place.of(collins().face));
  }
  std::vector<Detection> faces = load_face_detector(open_models(standard_folder.string()))->detect({bgr, bgr.size()});
  std::erase_if(faces, [](const Detection& face) { return face.score < FaceDetector::kClearScore; });
  EXPECT_EQ(faces.size(), placed.size());
  for (const Box& box : placed) {
    const auto is_there = [&](const Detection& face) {
      return iou(face.box, box) > 0.6 && distance(face.landmarks.value()[2], box.centre()) < 0.3 * box.width;
    };
    EXPECT_EQ(std::ranges::count_if(faces, is_there), 1) << box.height;
  }
}

// Studies made in floats hold embeddings that new ones are compared with.
TEST(Network, SFaceInBytesAgreesWithFloatsOnEveryInstructionSet) {
  const fs::path path = standard_folder / kSfaceFile;
  if (!fs::exists(path)) GTEST_SKIP() << "needs " << path;
  NetworkSpec spec{{"data", {1, 3, 112, 112}}, {{"fc1", {1, 128}}}};
  ASSERT_TRUE(lean_plan(path, spec));
  const Network floats(path, spec, Device::cpu);
  spec.lean = spec.bytes_allowed = true;
  const Network bytes(path, spec, Device::cpu);
  for (const double brightness : {1.0, 0.1}) {
    const cv::Mat chip = brightness * collins().bgr(cv::Rect(167, 62, 112, 112)), expected = output(floats, chip);
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      const cv::Mat found = output(bytes, chip);
      EXPECT_GT(found.dot(expected) / cv::norm(found) / cv::norm(expected), 0.995) << hwy::TargetName(target);
      EXPECT_NEAR(cv::norm(found) / cv::norm(expected), 1, 0.03) << "the length gives the quality";
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Network, LeanYuNetAgreesWithOnnxRuntime) {
  const fs::path path = standard_folder / kYunetFile;
  if (!fs::exists(path)) GTEST_SKIP() << "needs " << path;
  constexpr int kAny = TensorSpec::kAny;
  NetworkSpec spec{.input = {"input", {1, 3, kAny, kAny}}, .lean = true};
  for (const int stride : {8, 16, 32})
    for (const auto& [name, values] : {std::pair{"cls", 1}, {"obj", 1}, {"bbox", 4}, {"kps", 10}})
      spec.outputs.push_back({std::format("{}_{}", name, stride), {1, kAny, values}});
  ASSERT_TRUE(lean_plan(path, spec));
  const cv::Mat picture = collins().bgr(cv::Rect(60, 20, 352, 288));
  const std::vector<cv::Mat> found = Network(path, spec, Device::cpu).run(picture);
  spec.lean = false;
  const std::vector<cv::Mat> expected = Network(path, spec, Device::cpu).run(picture);
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_LT(cv::norm(found[i], expected[i], cv::NORM_INF), 0.03) << spec.outputs[i].name;
}

TEST(Network, RefusesAFileThatIsNotTheNetworkAskedFor) {
  const fs::path resnet = open_models("bundled").path(kResnetFile);
  const fs::path damaged = fs::temp_directory_path() / std::format("egotrack-{}.onnx", getpid());
  for (const std::string& contents :
       {std::string(), std::string("<html>"), read_model_file(resnet).substr(0, 100'000)}) {
    write_whole_file(damaged, contents);
    EXPECT_THROW(Network(damaged, resnet_spec(), Device::cpu), Error);
  }
  fs::remove(damaged);

  NetworkSpec other_name = resnet_spec(), other_shape = resnet_spec();
  other_name.input.name = "data";
  other_shape.outputs[0].shape = {1, 512};
  for (const NetworkSpec& spec : {other_name, other_shape}) EXPECT_THROW(Network(resnet, spec, Device::cpu), Error);
}

TEST(Alignment, RecoversARotationScalingAndShift) {
  const cv::Matx23d expected = cv::getRotationMatrix2D_({30, -7}, 140, 2.5);
  Landmarks moved = kResnetChipLandmarks;
  for (Point& point : moved) point = transformed(expected, point);
  EXPECT_LT(cv::norm(similarity_transform(kResnetChipLandmarks, moved) - expected), 1e-9);
}

}  // namespace
}  // namespace egotrack
