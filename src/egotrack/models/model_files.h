#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace egotrack {

inline constexpr std::string_view yunet_file = "face_detection_yunet_2023mar.onnx";
inline constexpr std::string_view sface_file = "face_recognition_sface_2021dec_int8bq.onnx";
inline constexpr std::string_view vittrack_file = "object_tracking_vittrack_2023sep.onnx";
inline constexpr std::string_view yolox_file = "yolox_nano.onnx";
inline constexpr std::string_view osnet_file = "osnet_x0_25_msmt17.onnx";

// The way out that ends a message about a missing or wrong file.
inline constexpr std::string_view how_to_get_models = "`egotrack models --save DIR` makes a complete model folder";

std::string read_model_file(const std::filesystem::path& path);

// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);

}  // namespace egotrack
