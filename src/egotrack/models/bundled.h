#pragma once

// What the converter in from_dlib/ and the bundled networks agree on.

#include <string_view>

#include "egotrack/core/observation.h"
#include "egotrack/models/network.h"

namespace egotrack {

inline constexpr std::string_view kMmodFile = "dlib_face_detector.onnx";
inline constexpr std::string_view kAlignerFile = "dlib_face_aligner.onnx";
inline constexpr std::string_view kResnetFile = "dlib_face_embedder.onnx";

// These lie beside the three above and are worked out from them. Their last digits depend on the machine that built
// them, so they are not among the set's files.
inline constexpr std::string_view kScoutFile = "dlib_face_scout.onnx";
inline constexpr std::string_view kCalibrationFile = "dlib_face_calibration.onnx";

inline constexpr int kResnetChipSide = 150;
inline constexpr Landmarks kResnetChipLandmarks{
    {{47.73, 47.14}, {100.28, 47.12}, {74.01, 77.1}, {52.2, 107.8}, {95.8, 107.8}}};

inline NetworkSpec mmod_spec() {
  constexpr int kAny = TensorSpec::kAny;
  return {{"rgb", {1, 3, kAny, kAny}}, {{"scores", {1, 1, kAny, kAny}}}};
}

inline NetworkSpec resnet_spec() {
  return {{"rgb", {1, 3, kResnetChipSide, kResnetChipSide}}, {{"embedding", {1, 128}}}};
}

}  // namespace egotrack
