#pragma once

#include <optional>
#include <vector>

#include "egotrack/models/lean_step.h"

namespace egotrack::onnx {
class GraphProto;
}

namespace egotrack::lean {

// The order of a tensor's axes in the graph, after the batch. In a Map, channels are last whatever this says.
enum class Axes { channel_row_column, channel_pixel, pixel_channel, channel };

struct Value {
  int step = 0;
  Axes axes = Axes::channel_row_column;
  bool shared = false;  // Others read it too, so nothing more can be folded into its step.
};

struct Plan {
  std::vector<Step> steps;     // The first is the input, a picture of three channels.
  std::vector<Value> outputs;  // Each by pixel and channel, or by channel alone.
};

// The graph as steps, with activations and normalisations folded in. Empty if there is anything that they cannot do.
std::optional<Plan> plan_of(const onnx::GraphProto& graph);

}  // namespace egotrack::lean
