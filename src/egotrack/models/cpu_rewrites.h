#pragma once

#include "egotrack/models/onnx_graph.h"

namespace egotrack {

// Puts faster forms in place of the parts of SFace that ONNX Runtime runs slowly on a CPU. They are told by their
// structure, so other weights gain too, and other networks stay as they are.
void rewrite_for_cpu(onnx::ModelProto& model);

}  // namespace egotrack
