#include "prover/buffers/Predicates.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/structure/CallGraph.h"
#include "prover/terms/Describe.h"

namespace tftidy::prover {
namespace {

class PredicateCheck {
public:
  PredicateCheck(Correspondence &proof, Variables &variables, const Observations &observations)
      : proof(proof), variables(variables), observations(observations) {}

  Outcome check(const Node &node, const Side &side) {
    Symbol predicate = side.operand(node, 1);
    bool isFixed = &side == &proof.fixed;
    const Node *inOriginal = isFixed ? nullptr : &node;
    for (const Capture &capture : capturesOf(predicate, side)) {
      for (const Variable *variable : variables.namedBy(capture.handle)) {
        const Node *start = isFixed ? capture.snapshot : nullptr;
        if (!variable->keepsShape)
          start = isFixed ? capture.takenInFixed : capture.takenInOriginal;
        if (!isSettled(*variable, predicate.term, start ? *start : node, node, side))
          return Gap{inOriginal, displayName(node),
                     "its predicate is a variable that may change while the step runs",
                     isFixed ? "" : describe(node, side), isFixed ? describe(node, side) : ""};
      }
    }
    return std::nullopt;
  }

private:
  llvm::SmallVector<Capture, 1> capturesOf(const Symbol &predicate, const Side &side) const {
    if (predicate.isContent())
      return {{.handle = predicate.handle,
               .takenInOriginal = predicate.takenAt,
               .takenInFixed = predicate.takenAt,
               .snapshot = predicate.readAt ? predicate.readAt : predicate.copiedAt}};
    const Node *source = predicate.source ? predicate.source->node : nullptr;
    if (source && &side == &proof.fixed)
      source = side.counterparts[*source];
    if (!source || predicate.source->port >= source->outputs.size())
      return {};
    llvm::SmallVector<Capture, 1> captures =
        observations.captures.lookup(&source->outputs[predicate.source->port]);
    for (Capture &capture : captures)
      if (predicate.readAt || !capture.snapshot)
        capture.snapshot = predicate.readAt ? predicate.readAt : predicate.copiedAt;
    return captures;
  }

  bool isSettled(const Variable &variable, Term predicate, const Node &start, const Node &node,
                 const Side &side) {
    if (variable.isUnknown() || (!variable.isMigrated && !variables.unknown().writes.empty()))
      return false;
    bool isFixed = &side == &proof.fixed;
    MustOrder &order = proof.orderIn(side);
    bool isCalled = side.analyses.get<CallGraph>().isCalled(*node.body);
    return llvm::all_of(variable.writes, [&](const Write &write) {
      const Node &writer = isFixed ? *proof.original.counterparts[*write.node] : *write.node;
      if (!proof.budget.spend() || (isCalled && writer.body != node.body))
        return false;
      if (!order.mayRunTogether(writer, node))
        return true;
      bool isEarlier = order.isBefore(writer, start);
      return !(order.loopOf(writer) && (order.loopOf(start) || order.loopOf(node))) &&
             (isEarlier || order.isBefore(node, writer)) &&
             comesFirst.try_emplace({predicate, write.node}, isEarlier).first->second == isEarlier;
    });
  }

  Correspondence &proof;
  Variables &variables;
  const Observations &observations;
  /// For a predicate and a write of the original, whether the Switches see that write.
  llvm::DenseMap<std::pair<Term, const Node *>, bool> comesFirst;
};

} // namespace

Outcome checkPredicates(Correspondence &proof, Variables &variables,
                        const Observations &observations) {
  PredicateCheck check(proof, variables, observations);
  for (const Side *side : {&proof.original, &proof.fixed})
    for (const Node *node : side->graph.nodes)
      if (node->role() == Role::Switch && node->inputs.size() == 2)
        if (Outcome gap = check.check(*node, *side))
          return gap;
  return std::nullopt;
}

} // namespace tftidy::prover
