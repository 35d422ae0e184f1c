#include "verify/Obligations.h"

#include "backend/executor/Session.h"
#include "verify/Renamings.h"

namespace tftidy::backend {

/// True if the step's signature names other tensors in the fixed model.
static bool isRewired(const ScenarioStep &step, const NameResolver &original,
                      const NameResolver &fixed) {
  auto before = original.signatures.find(step.signature);
  auto after = fixed.signatures.find(step.signature);
  return before != original.signatures.end() && after != fixed.signatures.end() &&
         (before->second.inputs != after->second.inputs ||
          before->second.outputs != after->second.outputs);
}

std::optional<Obligation> obligationOf(const StepTemplate &candidate, const NameResolver &original,
                                       const NameResolver &fixed, const Changes &changes) {
  if (candidate.need == StepTemplate::Need::Never)
    return std::nullopt;
  Obligation obligation{candidate.step.title, candidate.need == StepTemplate::Need::Always, {}};
  auto addChanges = [&](const Graph &graph, const ExecutionPlan::Ends &ends) {
    for (const Node *node : nodesRunBy(graph, ends))
      if (changes.contains(*node))
        obligation.changedNodes.push_back(node);
  };
  // A step that names what a graph lacks fails there, and that is reported when it is run.
  if (!candidate.obstacle.empty()) {
    addChanges(original.graph, {.targets = candidate.roots});
  } else if (!attempt([&] { addChanges(original.graph, original.resolve(candidate.step)); })) {
    std::ignore = attempt([&] {
      addChanges(fixed.graph, fixed.resolve(Renamings(original, fixed).follow(candidate.step)));
    });
  }
  if (obligation.changedNodes.empty() && !isRewired(candidate.step, original, fixed))
    return std::nullopt;
  return obligation;
}

} // namespace tftidy::backend
