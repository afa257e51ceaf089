#include <algorithm>

#include "egotrack/models/lean_plan.h"

namespace egotrack::lean {
namespace {

// The last two steps before an output, if they are a 1 x 1 convolution and a depthwise one that serve nothing else.
struct Head {
  Output* output;
  Step *weighing, *filtering;

  bool can_take(const Head& other) const {
    return weighing->inputs == other.weighing->inputs && filtering->window == other.filtering->window &&
           weighing->channels + other.weighing->channels <= kPanel;
  }
};

std::vector<Head> heads_of(Plan& plan) {
  std::vector<int> readers(plan.steps.size());
  for (const Output& output : plan.outputs) ++readers[output.step];
  for (const Step& step : plan.steps) step.each_input([&](int input) { ++readers[input]; });
  std::vector<Head> heads;
  for (Output& output : plan.outputs) {
    Step& last = plan.steps[output.step];
    if (last.kind != Step::Kind::depthwise || readers[output.step] > 1 || readers[last.inputs[0]] > 1) continue;
    Step& before = plan.steps[last.inputs[0]];
    if (before.kind != Step::Kind::convolution || before.window != Window{}) continue;
    if (!before.weights.bytes.empty() || !last.weights.bytes.empty()) continue;
    output.needs_sigmoid = last.activation == Activation::sigmoid;
    if (output.needs_sigmoid) last.activation = Activation::none;
    if (before.activation == Activation::none && last.activation == Activation::none)
      heads.push_back({&output, &before, &last});
  }
  return heads;
}

void move_channels(Step& from, Step& to) {
  std::ranges::copy(from.weights.floats, std::back_inserter(to.weights.floats));
  std::ranges::copy(from.biases, std::back_inserter(to.biases));
  to.channels += from.channels;
  from = {};
}

}  // namespace

void merge_heads(Plan& plan) {
  std::vector<Head> kept;
  for (const Head& head : heads_of(plan)) {
    const auto host = std::ranges::find_if(kept, [&](const Head& other) { return other.can_take(head); });
    if (host == kept.end()) {
      kept.push_back(head);
      continue;
    }
    head.output->step = host->output->step;
    head.output->first_channel = host->weighing->channels;
    move_channels(*head.weighing, *host->weighing);
    move_channels(*head.filtering, *host->filtering);
  }
}

}  // namespace egotrack::lean
