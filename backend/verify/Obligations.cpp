#include "backend/verify/Obligations.h"

#include "backend/executor/Session.h"
#include "backend/verify/Renamings.h"

namespace tftidy::backend {

/// True if the step's signature names other tensors in the fixed model.
static bool isRewired(const ScenarioStep &step, const Entrances &original, const Entrances &fixed) {
  auto before = original.signatures.find(step.signature);
  auto after = fixed.signatures.find(step.signature);
  return before != original.signatures.end() && after != fixed.signatures.end() &&
         (before->second.inputs != after->second.inputs ||
          before->second.outputs != after->second.outputs);
}

std::optional<Obligation> obligationOf(const Draft &draft, const Entrances &original,
                                       const Entrances &fixed, const Changes &changes) {
  if (draft.need == Draft::Need::Never)
    return std::nullopt;
  Obligation obligation{draft.step.title, draft.need == Draft::Need::Always, {}};
  auto addChanges = [&](const Graph &graph, const Plan::Ends &ends) {
    for (const Node *node : nodesRunBy(graph, ends))
      if (changes.contains(*node))
        obligation.changedNodes.push_back(node);
  };
  // A step that names what a graph lacks fails there, and that is reported when it is run.
  if (!draft.obstacle.empty()) {
    addChanges(original.graph, {.targets = draft.roots});
  } else if (!attempt([&] { addChanges(original.graph, original.resolve(draft.step)); })) {
    std::ignore = attempt([&] {
      addChanges(fixed.graph, fixed.resolve(Renamings(original, fixed).follow(draft.step)));
    });
  }
  if (obligation.changedNodes.empty() && !isRewired(draft.step, original, fixed))
    return std::nullopt;
  return obligation;
}

} // namespace tftidy::backend
