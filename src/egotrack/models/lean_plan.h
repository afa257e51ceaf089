#pragma once

#include <optional>
#include <vector>

#include "egotrack/models/lean_step.h"

namespace egotrack::onnx {
class GraphProto;
}

namespace egotrack::lean {

// Some channels of a step's map.
struct Output {
  int step = 0, first_channel = 0, channels = 0;
  bool by_pixel = true;  // Otherwise the map has one pixel, and the tensor no axis for it.
  bool needs_sigmoid = false;
};

struct Plan {
  std::vector<Step> steps;  // The first is the input, a picture of three channels.
  std::vector<Output> outputs;
};

// The graph as steps, with activations and normalisations folded in. Empty if there is anything that they cannot do.
std::optional<Plan> plan_of(onnx::GraphProto graph);

// An output of one channel costs as much as a whole panel. So narrow outputs that are made alike from one map, as
// YuNet's scores, boxes and landmarks are, become the channels of one. The steps that this frees are left empty.
void merge_heads(Plan& plan);

}  // namespace egotrack::lean
