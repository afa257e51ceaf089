#pragma once

#include <filesystem>
#include <map>
#include <opencv2/core/mat.hpp>
#include <string>

namespace egotrack {

// dlib's embeddings lie in a narrow cone, where strangers have a cosine of 0.86. Less the table "centre", and times the
// table "whitening", they spread as SFace's do. "blank" is the embedding of a picture of nothing.
// `small_faces` is scikit-image's lfw_subset.npy.
std::map<std::string, cv::Mat> embedding_calibration(const std::filesystem::path& small_faces);

}  // namespace egotrack
