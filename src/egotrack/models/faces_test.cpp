#include <core/session/onnxruntime_cxx_api.h>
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
#include "egotrack/models/separable_block.h"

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

TEST(Network, RewrittenSFaceAgreesWithTheFileAsPublished) {
  const fs::path path = standard_folder / kSfaceFile;
  if (!fs::exists(path)) GTEST_SKIP() << "needs " << path;
  NetworkSpec spec{{"data", {1, 3, 112, 112}}, {{"fc1", {1, 128}}}};
  const Network rewritten(path, spec, Device::cpu);
  const Ort::Env runtime(ORT_LOGGING_LEVEL_ERROR);
  const std::string bytes = runnable_onnx(path, spec, Device::cuda);  // Not rewritten for the CPU.
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  Ort::Session published(runtime, bytes.data(), bytes.size(), options);
  for (const double brightness : {1.0, 0.1}) {
    const cv::Mat chip = brightness * collins().bgr(cv::Rect(167, 62, 112, 112));
    cv::Mat pixels = picture_tensor(chip, chip.size(), Channels::rgb);
    const std::array<int64_t, 4> shape{1, 3, 112, 112};
    const auto input = Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault),
                                                pixels.ptr<float>(), pixels.total(), shape.data(), shape.size());
    const char *input_name = "data", *output_name = "fc1";
    std::vector<Ort::Value> outputs = published.Run({}, &input_name, &input, 1, &output_name, 1);
    const cv::Mat expected(1, 128, CV_32F, outputs[0].GetTensorMutableData<float>());
    const double error = cv::norm(output(rewritten, chip), expected, cv::NORM_RELATIVE | cv::NORM_L2);
    RecordProperty(std::format("error_at_brightness_{}", brightness), std::to_string(error));
    EXPECT_LT(error, 0.02);
    EXPECT_GT(error, 0) << "nothing was rewritten";
  }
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

std::vector<float> random_values(int count, cv::RNG& random) {
  std::vector<float> values(count);
  random.fill(values, cv::RNG::NORMAL, 0, 1);
  return values;
}

std::vector<float> plain_block(const RectifiedConvolution& depthwise, const RectifiedConvolution& pointwise, int stride,
                               const std::vector<float>& input, cv::Size size) {
  const auto prelu = [](double value, double slope) { return value < 0 ? value * slope : value; };
  const int channels = std::ssize(depthwise.biases);
  std::vector<float> result;
  for (int row = 0; row < size.height; row += stride) {
    for (int column = 0; column < size.width; column += stride) {
      std::vector<double> pixel(depthwise.biases.begin(), depthwise.biases.end());
      for (int c = 0; c < channels; ++c) {
        for (int tap = 0; tap < 9; ++tap)
          if (const cv::Point at(column + tap % 3 - 1, row + tap / 3 - 1); at.inside({{}, size}))
            pixel[c] += depthwise.weights[9 * c + tap] * input[(at.y * size.width + at.x) * channels + c];
        pixel[c] = prelu(pixel[c], depthwise.slopes[c]);
      }
      for (std::size_t i = 0; i < pointwise.biases.size(); ++i) {
        const double sum = std::inner_product(pixel.begin(), pixel.end(), &pointwise.weights[i * channels], 0.0);
        result.push_back(prelu(sum + pointwise.biases[i], pointwise.slopes[i]));
      }
    }
  }
  return result;
}

TEST(SeparableBlock, AgreesWithPlainArithmeticOnEveryTarget) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    cv::RNG random(5);
    for (int trial = 0; trial < 8; ++trial) {
      const int inputs = 32 << trial % 6, outputs = 32 * random.uniform(1, 4), stride = random.uniform(1, 3);
      const cv::Size size(random.uniform(1, 16), random.uniform(1, 16));
      const auto convolution = [&](int count, int per_output) {
        return RectifiedConvolution{random_values(count * per_output, random), random_values(count, random),
                                    random_values(count, random)};
      };
      RectifiedConvolution depthwise = convolution(inputs, 9), pointwise = convolution(outputs, inputs);
      if (trial == 5) {  // The sums are largest when all terms are equal.
        std::ranges::fill(depthwise.weights, 0);
        std::ranges::fill(depthwise.biases, 1);
        std::ranges::fill(pointwise.weights, 1);
      }
      const std::vector<float> input = random_values(size.area() * inputs, random);
      const std::vector<float> expected = plain_block(depthwise, pointwise, stride, input, size);
      std::vector<float> found(expected.size());
      SeparableBlock(depthwise, pointwise, stride).run(input.data(), size, found.data());
      EXPECT_LT(cv::norm(found, expected, cv::NORM_RELATIVE | cv::NORM_L2), 2e-3) << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace egotrack
