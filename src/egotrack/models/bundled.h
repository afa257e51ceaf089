#pragma once

// What the converter in from_dlib/ and the bundled networks agree on.

#include <string_view>

#include "egotrack/core/observation.h"
#include "egotrack/models/network.h"

namespace egotrack {

inline constexpr std::string_view mmod_file = "dlib_face_detector.onnx";
inline constexpr std::string_view aligner_file = "dlib_face_aligner.onnx";
inline constexpr std::string_view resnet_file = "dlib_face_embedder.onnx";

// These lie beside the three above and are worked out from them. Their last digits depend on the machine that built
// them, so they are not among the set's files.
inline constexpr std::string_view scout_file = "dlib_face_scout.onnx";
inline constexpr std::string_view calibration_file = "dlib_face_calibration.onnx";

inline constexpr int resnet_chip_side = 150;
inline constexpr Landmarks resnet_chip_landmarks{
    {{47.73, 47.14}, {100.28, 47.12}, {74.01, 77.1}, {52.2, 107.8}, {95.8, 107.8}}};

inline NetworkSpec mmod_spec() {
  constexpr int any = TensorSpec::any;
  return {{"rgb", {1, 3, any, any}}, {{"scores", {1, 1, any, any}}}};
}

inline NetworkSpec resnet_spec() {
  return {{"rgb", {1, 3, resnet_chip_side, resnet_chip_side}}, {{"embedding", {1, 128}}}};
}

}  // namespace egotrack
