#include "prover/terms/Idioms.h"

#include "analyzer/state/BufferForwarding.h"
#include "analyzer/state/Shapes.h"

namespace tftidy::prover {

Term Idioms::variableViewedBy(Term term) const {
  return proof.terms.kindOf(term) == TermKind::Content ? proof.terms.operandsOf(term)[0]
                                                       : viewedVariables.lookup(term);
}

void Idioms::noteView(const Node &anchor) {
  std::optional<unsigned> index = BufferForwarding::dataInput(anchor);
  if (!index || anchor.is(ops::Bitcast))
    return;
  Term handle = variableViewedBy(proof.original.operand(anchor, *index).term);
  if (handle != Term::None && proof.original.analyses.get<BufferForwarding>().reshapedInput(anchor))
    viewedVariables[Terms::output(anchor.outputs[0])] = handle;
}

bool Idioms::isShapeForNewRead(const Node &shape) const {
  auto [user, index] = shape.outputs[0].uses[0];
  return shape.inputs.size() == 1 && user->is(ops::Reshape) && index == 1 &&
         user->inputs[0].value->node->is(ops::ReadVariableOp) &&
         variableViewedBy(proof.fixed.operand(shape, 0).term) != Term::None;
}

std::optional<Symbol> Idioms::asNewRead(const Node &reshape) const {
  if (!reshape.is(ops::Reshape) || reshape.inputs.size() != 2 || reshape.outputs.size() != 1)
    return std::nullopt;
  const Side &fixed = proof.fixed;
  const Value &sizes = *reshape.inputs[1].value;
  if (!sizes.node->is(ops::Shape) || fixed.isAnchor(*sizes.node) || fixed.fed.contains(&sizes))
    return std::nullopt;
  Symbol read = fixed.operand(reshape, 0);
  Symbol view = fixed.operand(*sizes.node, 0);
  if (!read.readAt || proof.terms.kindOf(read.term) != TermKind::Content ||
      variableViewedBy(view.term) != read.handle)
    return std::nullopt;
  view.readAt = read.readAt;
  return view;
}

bool Idioms::givesTemporaryItsFirstValue(const Node &assign) const {
  if (!assign.is(ops::AssignVariableOp) || assign.inputs.size() != 2)
    return false;
  const Value &handle = *assign.inputs[0].value;
  const Node *temporary = proof.fixed.counterparts[*handle.node];
  if (!temporary || temporary->op->semantics.makes != StateKind::TemporaryVariable)
    return false;
  const Value &value = *assign.inputs[1].value;
  if (value.node->role() != Role::Constant ||
      value.dtype != HandleData::declaredBy(*handle.node).dtype ||
      proof.fixed.analyses.get<Shapes>().of(value) != HandleData::declaredBy(*temporary).shape)
    return false;

  // The original's own first write must not be taken for it.
  auto isAssignedFirst = [](const Use &use) {
    return use.node->op->semantics.effects[0] == Effect::Assign;
  };
  return !llvm::all_of(temporary->outputs[0].uses, isAssignedFirst) &&
         llvm::all_of(handle.uses, [&](const Use &use) {
           return use.node == &assign ||
                  (use.node->is(ops::Identity) && llvm::is_contained(use.node->controls, &assign));
         });
}

} // namespace tftidy::prover
