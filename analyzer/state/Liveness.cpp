#include "analyzer/state/Liveness.h"

#include "analyzer/order/Branches.h"
#include "analyzer/order/Steps.h"
#include "analyzer/state/BufferForwarding.h"
#include "analyzer/structure/DataflowSolver.h"
#include "analyzer/structure/Frames.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy {

/// What is inside a loop cannot be fetched.
bool Liveness::isFetchable(const Node &node) const {
  const Frame *frame = analyses.get<Frames>().of(node);
  return !frame || !frame->parent;
}

Liveness::Liveness(Analyses &analyses) : analyses(analyses), observed(analyses.graph) {
  auto isLiveUse = [&](Use use) {
    const Node &user = *use.node;
    if (user.role() == Role::Identity && forwardsInput(user, use.index))
      return contains(user.outputs[use.index]);
    if (user.role() == Role::Merge)
      return !user.outputs.empty() && contains(user.outputs.front());
    if (forwardsInput(user, use.index) || BufferForwarding::dataInput(user) == use.index)
      return llvm::any_of(user.outputs, [&](const Value &output) { return contains(output); });
    return user.role() != Role::ShapeOnly;
  };
  auto transfer = [&](const Node &node) {
    bool hasChanged = false;
    for (const Value &output : node.outputs)
      if (!observed[output] && llvm::any_of(output.uses, isLiveUse))
        observed[output] = hasChanged = true;
    return hasChanged;
  };

  for (const Body &body : analyses.graph.bodies) {
    for (const Step &step : analyses.get<Steps>().of(body))
      for (const Node *root : step.roots)
        for (const Value &output : root->outputs)
          observed[output] = isFetchable(*root);
    solveToFixpoint<Dataflow::Backward>(analyses.graph, analyses.get<Topology>(), body, transfer);
  }
}

bool Liveness::isObservedWith(const Value &value, const Node &other) {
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
