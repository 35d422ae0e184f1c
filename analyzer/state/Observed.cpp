#include "analyzer/state/Observed.h"

#include "analyzer/order/Branches.h"
#include "analyzer/order/Steps.h"
#include "analyzer/state/BufferForwarding.h"
#include "analyzer/structure/Frames.h"
#include "analyzer/view/Prefetched.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy {

/// What is inside a loop cannot be fetched.
bool Observed::isFetchable(const Node &node) const {
  const Frame *frame = analyses.get<Frames>().of(node);
  return !frame || !frame->parent;
}

Observed::Observed(Analyses &analyses) : analyses(analyses), observed(analyses.graph) {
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
      if (std::optional<unsigned> index = BufferForwarding::dataInput(*value.node))
        mark(*value.node->inputs[*index].value);
    }
  };

  for (const Body &body : analyses.graph.bodies)
    for (const Step &step : steps.of(body))
      for (const Node *root : step.roots)
        if (isFetchable(*root))
          llvm::for_each(root->outputs, observe);
  for (const Node *node : prefetchedWithEdges(analyses.graph.nodes)) {
    std::optional<unsigned> deferred = BufferForwarding::dataInput(*node);
    for (auto [index, input] : llvm::enumerate(node->inputs))
      if (node->role() != Role::ShapeOnly && !forwardsInput(*node, index) && deferred != index)
        observe(*input.value);
  }
}

bool Observed::isObservedWith(const Value &value, const Node &other) {
  auto &steps = analyses.get<Steps>();
  auto isFetchedWithOther = [&](const Node &node) {
    // Python refuses to fetch from inside a cond, so a loose end there is no step.
    bool isSink = analyses.get<Topology>().edges().successors(node.id).empty() &&
                  node.role() != Role::Switch && !analyses.get<Branches>().isConditional(node);
    return (isSink || steps.isAskedFor(node)) && isFetchable(node) && steps.sharedBy(node, other);
  };

  llvm::SmallSetVector<const Value *, 8> copies;
  copies.insert(&value);
  for (std::size_t next = 0; next < copies.size(); ++next) {
    if (analyses.get<Branches>().exclude(*copies[next], other))
      continue;
    if (isFetchedWithOther(*copies[next]->node))
      return true;
    for (auto [user, index] : copies[next]->uses) {
      if (!analyses.get<WorkBudget>().spend())
        return false;
      if (forwardsInput(*user, index) || BufferForwarding::dataInput(*user) == index)
        copies.insert_range(llvm::make_pointer_range(user->outputs));
      else if (user->role() != Role::ShapeOnly && steps.sharedBy(*user, other))
        return true;
    }
  }
  return false;
}

} // namespace tftidy
