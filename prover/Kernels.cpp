#include "prover/Kernels.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/order/Steps.h"
#include "analyzer/state/Resource.h"
#include "analyzer/state/Shapes.h"
#include "prover/terms/Describe.h"
#include "tensor/DenseElements.h"

namespace tftidy::prover {
namespace {

constexpr llvm::StringLiteral nothingOverwritesAssignedValues =
    "An op that writes into its operand, such as InplaceUpdate, is not given a tensor that has "
    "been "
    "assigned to a variable.";

/// True if each tensor of shape `specific` also has the shape `general`.
bool covers(PartialShapeRef general, PartialShapeRef specific) {
  return !general || (specific && llvm::equal(*general, *specific, [](auto wide, auto narrow) {
                        return wide < 0 || wide == narrow;
                      }));
}

bool hasNoZero(const Symbol &divisor, const Terms &terms) {
  if (terms.kindOf(divisor.term) != TermKind::Constant)
    return false;
  auto numbers = mlir::dyn_cast_if_present<mlir::DenseFPElementsAttr>(
      asDenseElements(divisor.source->node->attribute("value")));
  if (numbers && numbers.isSplat())
    return !numbers.getSplatValue<llvm::APFloat>().isZero();
  return numbers && llvm::none_of(numbers, std::mem_fn(&llvm::APFloat::isZero));
}

class KernelComparison {
public:
  KernelComparison(Correspondence &proof, Variables &variables)
      : proof(proof), variables(variables) {}

  /// What is wrong; empty if nothing is.
  llvm::StringRef compareOps(const Node &before, const Node &after) {
    if (before.op->origin != OpDef::Origin::Registry)
      return "";
    if (llvm::any_of(before.op->inputs,
                     [](const ArgDef &input) { return input.bufferUse == BufferUse::Writes; }))
      proof.assumptions.insert(nothingOverwritesAssignedValues);
    if (!hasEffects(before))
      return "";
    if (after.boolAttribute("validate_shape") == true &&
        before.boolAttribute("validate_shape") != true)
      return "it now checks the shape of its value";
    // On a CPU, `ValidateInput` in kernels/resource_variable_ops.cc refuses a divisor of 0.
    if (before.is(ops::ScatterDiv) && !after.is(ops::ScatterDiv) &&
        !mlir::isa_and_present<mlir::IntegerType>(before.inputs.back().value->dtype) &&
        !hasNoZero(proof.original.operand(before, before.inputs.size() - 1), proof.terms))
      return "it may divide by 0, which gives an infinity on a ref and fails on a resource";
    bool losesLock = before.boolAttribute("use_locking") == true &&
                     (after.has(Trait::SharedLock) || after.boolAttribute("use_locking") == false);
    if (losesLock && mayOverlapAnotherWrite(before, after))
      return "it no longer holds a lock, and another write may run at the same time";
    return "";
  }

  llvm::StringRef compareDeclarations(const Node &before, const Node &after,
                                      const Variable *variable) {
    PartialShapeRef old = HandleData::declaredBy(before).shape;
    PartialShapeRef now = HandleData::declaredBy(after).shape;
    if (!variable || !variable->isMigrated)
      return old == now ? "" : "it is declared with another shape";
    // The optimiser folds what a resource declares into constants.
    auto fits = [&](const Write &write) {
      return !isUncheckedAssign(*write.leaf) ||
             covers(now, proof.original.analyses.get<Shapes>().of(*write.leaf->inputs[1].value));
    };
    if (!covers(now, old) || (now && !llvm::all_of(variable->writes, fits)))
      return "it may come to hold a tensor of another shape than it declares";
    // A tensor with no elements needs no buffer (`Tensor::IsInitialized`).
    if (!variable->isTemporary() && old && llvm::is_contained(*old, 0) && !isSetByLoader(*variable))
      return "it has no elements, so the ref can be read without being initialised, and a resource "
             "cannot";
    return "";
  }

private:
  bool mayOverlapAnotherWrite(const Node &before, const Node &after) {
    if (before.inputs.empty() || !before.inputs[0].value->isRef())
      return true;
    MustOrder &order = proof.orderIn(proof.fixed);
    for (const Variable *variable : variables.namedBy(proof.original.operand(before, 0).term)) {
      for (const Write &write : variable->writes) {
        const Node &other = *proof.original.counterparts[*write.node];
        // Only a write that shares the lock, or takes none, can overlap.
        if (!proof.budget.spend() || write.leaf->boolAttribute("use_locking") != true ||
            (after.has(Trait::SharedLock) && !other.has(Trait::SharedLock) && !other.call) ||
            !order.mayRunTogether(after, other))
          continue;
        if (&other != &after && !order.isBefore(after, other) && !order.isBefore(other, after) &&
            !order.areExclusive(after, other))
          return true;
        for (const Frame *loop = order.loopOf(after); loop; loop = MustOrder::outerLoopOf(*loop))
          if (order.isInside(other, *loop) && !order.isBeforeLaterIterations(after, other, *loop))
            return true;
      }
    }
    return false;
  }

  bool isSetByLoader(const Variable &variable) const {
    auto &steps = proof.original.analyses.get<Steps>();
    return proof.original.graph.traits.isLoadedAsAWhole &&
           llvm::any_of(variable.writes, [&](const Write &write) {
             return write.leaf->op->semantics.effects[0] == Effect::Assign &&
                    llvm::any_of(steps.of(*write.node->body), [&](const Step &step) {
                      return (step.kind == Step::Kind::Restore ||
                              step.kind == Step::Kind::Initialise) &&
                             steps.runs(step, *write.node);
                    });
           });
  }

  Correspondence &proof;
  Variables &variables;
};

} // namespace

Outcome compareKernels(Correspondence &proof, Variables &variables) {
  KernelComparison comparison(proof, variables);
  auto outcomeOf = [&](llvm::StringRef fault, const Node &before, const Node &after) -> Outcome {
    if (fault.empty())
      return std::nullopt;
    return Gap{&before, displayName(before), fault.str(), describe(before, proof.original),
               describe(after, proof.fixed)};
  };
  if (Outcome gap = proof.forEachPair([&](const Node &before, const Node &after) {
        return outcomeOf(comparison.compareOps(before, after), before, after);
      }))
    return gap;

  auto handleOf = [&](const Node &node, const Side &side) {
    StateKind kind = node.op->semantics.makes;
    bool isVariable = kind == StateKind::RefVariable || kind == StateKind::ResourceVariable ||
                      kind == StateKind::TemporaryVariable;
    return isVariable && !node.outputs.empty() ? side.symbols[node.outputs[0]].term : Term::None;
  };
  llvm::DenseMap<Term, llvm::SmallVector<const Node *, 1>> declarations;
  for (const Node *node : proof.original.graph.nodes)
    if (Term handle = handleOf(*node, proof.original); handle != Term::None)
      declarations[handle].push_back(node);
  for (const Node *after : proof.fixed.graph.nodes) {
    auto found = declarations.find(handleOf(*after, proof.fixed));
    if (found == declarations.end())
      continue;
    const Node *before = found->second.front();
    for (const Node *other : found->second)
      if (proof.budget.spend() && other->name == after->name)
        before = other;
    const Variable *variable =
        before->outputs[0].isRef() ? variables.namedBy(found->first).front() : nullptr;
    if (Outcome gap =
            outcomeOf(comparison.compareDeclarations(*before, *after, variable), *before, *after))
      return gap;
  }
  return std::nullopt;
}

} // namespace tftidy::prover
