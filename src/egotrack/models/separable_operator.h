#pragma once

#include <core/session/onnxruntime_cxx_api.h>

namespace egotrack {

// Teaches ONNX Runtime the operator that rewrite_for_cpu() puts in a graph.
void add_separable_operator(Ort::SessionOptions& options);

}  // namespace egotrack
