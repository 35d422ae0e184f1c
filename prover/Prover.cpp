#include "prover/Prover.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/order/Steps.h"
#include "analyzer/structure/TypeMismatches.h"
#include "prover/Declarations.h"
#include "prover/Kernels.h"
#include "prover/buffers/Predicates.h"
#include "prover/buffers/Races.h"
#include "prover/terms/Evaluation.h"

namespace tftidy::prover {
namespace {

constexpr llvm::StringLiteral standingAssumptions[] = {
    "Both models load, start from the same state, and run on one device.",
    "Only the steps and feeds that the model or the flags make known are used, one step at a time.",
    // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one sentence, too long for a line.
    "A step that fails in the original is not compared, and no step reads a variable before it "
    "is set.",
    "Each op, and each call of a function, takes effect at one moment.",
    "Tensors have the shapes that the original declares for them.",
};

/// Order means nothing in a graph that the executor refuses.
Outcome checkStructure(const Side &side, llvm::StringRef model) {
  auto broken = [&](const Node &node, llvm::StringRef fault) {
    return Gap{nullptr, displayName(node), formatMessage("in {0}, it {1}", model, fault)};
  };
  if (auto cycles = side.analyses.get<Topology>().cycles(); !cycles.empty())
    return broken(*cycles.front().front(), "is on a cycle");
  const Frames &frames = side.analyses.get<Frames>();
  if (!frames.mismatches().empty())
    return broken(*frames.mismatches().front().node, "has inputs from two loops");
  if (!frames.strayEnters().empty())
    return broken(*frames.strayEnters().front(), "enters its loop from another place");
  for (const Node *node : side.graph.nodes) {
    if (node->isOp() && !frames.of(*node) && !frames.loops().empty())
      return broken(*node, "is in no known loop");
    if (node->op->semantics.isDataflowControl() && node->role() != Role::ControlTrigger &&
        (node->inputs.empty() || node->outputs.empty()))
      return broken(*node, "lacks its input or its output");
    if (node->role() == Role::Exit && !frames.of(*node))
      return broken(*node, "leaves no loop");
    if (node->body->hasBranches)
      return broken(*node, "is in a function of several blocks, whose order is not known");
  }
  return std::nullopt;
}

Outcome checkNothingIsMissing(const Correspondence &proof) {
  for (const Node *node : proof.fixed.graph.nodes)
    if (node->kind == NodeKind::Missing && proof.fixed.isAnchor(*node) &&
        !proof.fixed.counterparts[*node])
      return Gap{nullptr, displayName(*node), "the fixed model names it, and lacks it"};
  return std::nullopt;
}

/// Terms leave out the types of operands, which a graph that loads has right.
Outcome checkTypes(const Correspondence &proof) {
  using Kind = TypeMismatches::Kind;
  for (Kind kind : {Kind::Dtype, Kind::RefDtype, Kind::ValueForRef, Kind::Resource}) {
    auto after = proof.fixed.analyses.get<TypeMismatches>().of(kind);
    if (!after.empty() && std::distance(after.begin(), after.end()) >
                              llvm::count_if(proof.original.analyses.get<TypeMismatches>().of(kind),
                                             [](const auto &) { return true; }))
      return Gap{nullptr, displayName(after.begin()->uses.front()),
                 "in the fixed model, it has the wrong type"};
  }
  return std::nullopt;
}

class Prover {
public:
  Prover(const Program &original, const Program &fixed)
      : original(original), fixed(fixed), proof(original.analyses, fixed.analyses) {}

  Proof run() {
    Outcome gap = firstGap();
    if (proof.budget.isSpent() || original.analyses.get<WorkBudget>().isSpent())
      gap = Gap{nullptr, "the model", "its order takes more work to settle than its size allows"};
    if (!gap && steps.empty())
      gap = Gap{nullptr, "the original", "it has nothing to run"};
    Proof result;
    if (gap) {
      result.result = gap->isCertain ? Proof::Result::Refuted : Proof::Result::NotProved;
      result.gap = {gap->step.empty() && gap->node ? stepThatRuns(*gap->node) : gap->step,
                    gap->subject, gap->reason, gap->inOriginal, gap->inFixed};
      return result;
    }
    result.result = Proof::Result::Proved;
    result.stepCount = steps.size();
    result.opCount = llvm::count_if(proof.original.graph.nodes, [&](const Node *node) {
      return node->isOp() && proof.original.counterparts[*node];
    });
    result.variableCount = llvm::count_if(variables->all(), std::mem_fn(&Variable::isMigrated));
    for (llvm::StringRef assumption : standingAssumptions)
      result.assumptions.push_back(assumption.str());
    for (llvm::StringRef assumption : proof.assumptions)
      result.assumptions.push_back(assumption.str());
    return result;
  }

private:
  Outcome firstGap() {
    if (proof.original.graph.traits.attributesAreComplete !=
        proof.fixed.graph.traits.attributesAreComplete)
      return Gap{nullptr, "the model", "one is MLIR and the other is not; convert one of them"};

    Dependencies dependencies(proof);
    Observations observations;
    std::vector<Race> races;
    const std::function<Outcome()> obligations[] = {
        [&] { return checkStructure(proof.original, "the original"); },
        [&] { return checkStructure(proof.fixed, "the fixed model"); },
        [&] { return checkTypes(proof); },
        [&] { return compareGlobals(proof, original.module, fixed.module); },
        [&] { return evaluate(proof, original.ops, fixed.ops); },
        [&] { return checkNothingIsMissing(proof); },
        [&] { return dependencies.compareAnchors(); },
        [&] { return compareInterfaces(proof, dependencies, steps); },
        [&] { return findObservations(proof, variables.emplace(proof), steps, observations); },
        [&] { return checkPredicates(proof, *variables, observations); },
        [&] { return checkInterference(proof, *variables, observations, races); },
        [&] { return checkRaces(proof, *variables, observations, races); },
        [&] { return compareKernels(proof, *variables); },
    };
    for (const auto &obligation : obligations)
      if (Outcome gap = obligation())
        return gap;
    return std::nullopt;
  }

  /// The first that the model or the user declares, or else that of a node which nothing needs.
  std::string stepThatRuns(const Node &node) const {
    if (node.body->kind != BodyKind::Graph)
      return displayName(*node.body);
    auto &known = original.analyses.get<Steps>();
    const Step *step = known.sharedBy(node, node);
    if (!step)
      return "";
    if (step->kind == Step::Kind::Signature)
      return "the signature " + quote(step->name);
    return step->kind == Step::Kind::Fetch
               ? "the step of the fetches"
               : "the step that runs " + displayName(step->roots.empty() ? node : *step->roots[0]);
  }

  const Program &original;
  const Program &fixed;
  Correspondence proof;
  std::vector<StepPair> steps;
  std::optional<Variables> variables;
};

} // namespace

Proof prove(const Program &original, const Program &fixed) { return Prover(original, fixed).run(); }

} // namespace tftidy::prover
