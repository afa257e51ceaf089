#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

namespace egotrack {

inline constexpr std::string_view kYunetFile = "face_detection_yunet_2023mar.onnx";
inline constexpr std::string_view kSfaceFile = "face_recognition_sface_2021dec_int8bq.onnx";
inline constexpr std::string_view kVittrackFile = "object_tracking_vittrack_2023sep.onnx";
inline constexpr std::string_view kYoloxFile = "yolox_nano.onnx";
inline constexpr std::string_view kOsnetFile = "osnet_x0_25_msmt17.onnx";

// The way out that ends a message about a missing or wrong file.
inline constexpr std::string_view kHowToGetModels = "`egotrack models --save DIR` makes a complete model folder";

// Both throw Error if the file cannot be read, or is too large for a model.
std::ifstream open_model_file(const std::filesystem::path& path);
std::string read_model_file(const std::filesystem::path& path);

// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);

}  // namespace egotrack
