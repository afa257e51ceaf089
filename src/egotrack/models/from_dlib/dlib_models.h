#pragma once

// dlib's face models behind plain types, so that its templates are compiled once: their weights for the converter, and
// dlib's own results for the tests.

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/models/from_dlib/layer.h"

namespace egotrack::dlib_models {

Layers detector_layers();
Layers embedder_layers();

// The arrays that FaceAligner describes.
std::map<std::string, cv::Mat> aligner_tables();

// The detector's output for this picture alone, without a pyramid.
cv::Mat detector_scores(const cv::Mat& bgr);
std::vector<Box> faces(const cv::Mat& bgr);
std::vector<Point> landmarks(const cv::Mat& bgr, const Box& face);
cv::Mat chip(const cv::Mat& bgr, const Box& face);
cv::Mat embedding(const cv::Mat& chip);

}  // namespace egotrack::dlib_models
