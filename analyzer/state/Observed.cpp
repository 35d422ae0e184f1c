#include "analyzer/state/Observed.h"

#include "analyzer/order/Steps.h"
#include "analyzer/structure/Frames.h"
#include "analyzer/view/Prefetched.h"

namespace tftidy {

Observed::Observed(Analyses &analyses) : observed(analyses.graph) {
  const Frames &frames = analyses.get<Frames>();
  const Steps &steps = analyses.get<Steps>();
  std::vector<const Value *> pending;
  auto mark = [&](const Value &value) {
    if (!observed[value])
      pending.push_back(&value);
    observed[value] = true;
  };
  auto observe = [&](const Value &start) {
    mark(start);
    while (!pending.empty()) {
      const Value &value = *pending.back();
      pending.pop_back();
      forEachForwardedInput(value, mark);
      if (value.node->role() == Role::Reshape && !value.node->inputs.empty())
        mark(*value.node->inputs.front().value);
    }
  };

  for (const Body &body : analyses.graph.bodies)
    for (const Step &step : steps.of(body))
      for (const Node *root : step.roots)
        // What is inside a loop cannot be fetched.
        if (!frames.of(*root) || !frames.of(*root)->parent)
          llvm::for_each(root->outputs, observe);
  for (const Node *node : prefetchedWithEdges(analyses.graph.nodes))
    for (auto [index, input] : llvm::enumerate(node->inputs))
      if (node->role() != Role::ShapeOnly && !forwardsInput(*node, index) &&
          (node->role() != Role::Reshape || index > 0))
        observe(*input.value);
}

} // namespace tftidy
