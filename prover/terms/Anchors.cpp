#include "prover/terms/Anchors.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/state/Resource.h"
#include "analyzer/structure/Frames.h"
#include "analyzer/structure/Names.h"
#include "prover/terms/Describe.h"
#include "prover/terms/VariableTerms.h"

namespace tftidy::prover {
namespace {

bool isConstantEqualTo(const Symbol &symbol, std::int64_t number, const Terms &terms) {
  if (terms.kindOf(symbol.term) != TermKind::Constant)
    return false;
  auto elements = symbol.source->node->attribute<mlir::DenseIntElementsAttr>("value");
  return elements && elements.getType().getRank() == 0 &&
         (*elements.begin()).trySExtValue() == number;
}

bool gathersRows(const Node &node, const Side &side) {
  if (node.is(ops::Gather))
    return true;
  if (node.intAttribute("batch_dims") != 0)
    return false;
  return node.is(ops::ResourceGather) || (node.is(ops::GatherV2) && node.inputs.size() == 3 &&
                                          isConstantEqualTo(side.operand(node, 2), 0, side.terms));
}

/// True if the runtime or the caller knows the node by its name.
bool isKnownByName(const Node &node) {
  if (node.kind == NodeKind::Output || node.kind == NodeKind::Missing ||
      node.role() == Role::Placeholder)
    return true;
  return node.op->semantics.makes != StateKind::None &&
         node.boolAttribute("use_node_name_sharing") == true;
}

} // namespace

bool readsInPlace(const Node &node, const Correspondence &proof) {
  return node.is(ops::ResourceGather, ops::VariableShape) && !node.inputs.empty() &&
         proof.isRefInOriginal(proof.fixed.symbols[*node.inputs[0].value].term);
}

Symbol operandInFixed(const Node &anchor, unsigned index, Correspondence &proof) {
  Symbol symbol = proof.fixed.operand(anchor, index);
  if (index == 0 && readsInPlace(anchor, proof)) {
    symbol = contentOf(symbol, anchor, proof.terms);
    symbol.readAt = &anchor;
  }
  return symbol;
}

Anchors::Key Anchors::keyOf(const Node &node, const Side &side) {
  bool isFixed = &side == &proof.fixed;
  Terms &terms = proof.terms;
  std::size_t operandCount = node.inputs.size();
  Term function = Term::None;
  if (gathersRows(node, side)) {
    function = proof.opTerms.as(ops::Gather);
    operandCount = std::min<std::size_t>(operandCount, 2);
  } else if (node.is(ops::Shape, ops::VariableShape)) {
    function = proof.opTerms.as(ops::Shape);
  } else if (declaresTemporary(node)) {
    function = proof.opTerms.as(ops::TemporaryVariable);
  } else {
    function = proof.opTerms.of(node, isFixed ? fixedOps : originalOps, side.graph.traits);
    if (node.is(ops::StackV2) && operandCount == 1 &&
        isConstantEqualTo(side.operand(node, 0), -1, terms))
      operandCount = 0; // No limit, as the old stack has none.
  }

  const Frame *frame = side.analyses.get<Frames>().of(node);
  Key key = {literal(static_cast<std::uint32_t>(node.kind)), function,
             frame && frame->parent ? terms.borrowedText(frame->name) : Term::None,
             isKnownByName(node) ? terms.borrowedText(node.name) : Term::None};
  if (declaresTemporary(node))
    key.push_back(proof.attributes.of(HandleData::declaredBy(node).dtype));
  for (unsigned index = 0; index < operandCount; ++index) {
    if (isBackEdge(*node.inputs[index].value->node, node))
      key.push_back(Term::None); // The induction hypothesis.
    else
      key.push_back(
          (isFixed ? operandInFixed(node, index, proof) : side.operand(node, index)).term);
  }
  return key;
}

/// A key does not tell a ref from a resource, nor what an output is declared to be.
bool Anchors::haveSameForm(const Node &before, const Node &after) {
  bool isMigrated =
      before.op->name != after.op->name && before.op->semantics.resourceForm == after.op->name;
  bool areBothGathers =
      before.is(ops::Gather, ops::GatherV2) && after.is(ops::Gather, ops::GatherV2);
  if (before.op->name != after.op->name && !isMigrated && !areBothGathers &&
      !readsInPlace(after, proof))
    return false;
  for (auto [index, one, other] :
       llvm::zip(llvm::seq<unsigned>(before.inputs.size()), before.inputs, after.inputs)) {
    if (!proof.original.takesHandle(before, index))
      continue;
    if (isMigrated ? !other.value->isResource() : one.value->isRef() != other.value->isRef())
      return false;
  }
  if (!isMigrated && before.outputs.size() != after.outputs.size())
    return false;
  return llvm::all_of(llvm::zip(before.outputs, after.outputs), [&](auto outputs) {
    auto [one, other] = outputs;
    return isMigrated && one.isRef()
               ? other.isResource()
               : proof.attributes.of(one.dtype) == proof.attributes.of(other.dtype);
  });
}

const Node *Anchors::namesakeOf(const Node &node, const Body &body) const {
  if (!node.hasName)
    return nullptr;
  const Names &names = proof.original.analyses.get<Names>();
  if (const Node *namesake = names.find(body, node.name))
    return namesake;
  const Node *parent = names.find(body, node.name.rsplit('/').first);
  return parent && parent->op->semantics.resourceForm == node.op->name ? parent : nullptr;
}

const Node *Anchors::pair(const Node &node, const Body &body) {
  Key key = keyOf(node, proof.fixed);
  auto fits = [&](const Node *anchor) {
    return anchor && proof.original.isAnchor(*anchor) && !proof.original.counterparts[*anchor] &&
           keyOf(*anchor, proof.original) == key;
  };

  const Node *found = nullptr;
  if (node.kind == NodeKind::Argument) {
    llvm::ArrayRef<const Node *> arguments = node.body->arguments;
    std::size_t position =
        llvm::partition_point(arguments, [&](const Node *each) { return each->id < node.id; }) -
        arguments.begin();
    found = position < body.arguments.size() ? body.arguments[position] : nullptr;
    found = fits(found) ? found : nullptr;
  } else {
    found = namesakeOf(node, body);
    found = fits(found) ? found : search(node, key, body);
  }
  if (!found || !haveSameForm(*found, node))
    return nullptr;
  proof.original.counterparts[*found] = &node;
  proof.fixed.counterparts[node] = found;
  return found;
}

/// Of several equal anchors, the first is taken that waits for the same, or else the first.
const Node *Anchors::search(const Node &node, const Key &key, const Body &body) {
  Terms &terms = proof.terms;
  auto withWaits = [&](Term plain, const Node &anchor, const Side &side) {
    return terms.make(TermKind::Tuple,
                      {plain, anchor.role() == Role::Merge ? Term::None : side.waitsOf(anchor)});
  };
  if (std::exchange(indexed, &body) != &body) {
    candidates.clear();
    const Names &names = proof.fixed.analyses.get<Names>();
    for (const Node *anchor : llvm::reverse(body.nodes)) {
      if (!proof.original.isAnchor(*anchor) || proof.original.counterparts[*anchor])
        continue;
      // It is kept for the node that has its name.
      const Node *namesake = anchor->hasName && proof.fixed.graph.traits.namesAreKeys
                                 ? names.find(*node.body, anchor->name)
                                 : nullptr;
      if (namesake && namesake->op->name == anchor->op->name)
        continue;
      Term plain = terms.make(TermKind::Tuple, keyOf(*anchor, proof.original));
      candidates[plain].push_back(anchor);
      candidates[withWaits(plain, *anchor, proof.original)].push_back(anchor);
    }
  }

  Term plain = terms.make(TermKind::Tuple, key);
  for (Term wanted : {withWaits(plain, node, proof.fixed), plain}) {
    auto entry = candidates.find(wanted);
    while (entry != candidates.end() && !entry->second.empty())
      if (const Node *anchor = entry->second.pop_back_val(); !proof.original.counterparts[*anchor])
        return anchor;
  }
  return nullptr;
}

Gap Anchors::explainUnpaired(const Node &anchor) {
  Gap gap{.node = &anchor,
          .subject = displayName(anchor),
          .reason = "the fixed model does not compute it",
          .inOriginal = describe(anchor, proof.original)};
  const Body &body = *proof.bodies[*anchor.body];
  const Node *other = anchor.kind == NodeKind::Return ? body.result : nullptr;
  for (const Node *node : body.nodes)
    if (anchor.hasName && namesakeOf(*node, *anchor.body) == &anchor &&
        (!other || proof.fixed.isAnchor(*node)))
      other = node;
  if (!other)
    return gap;

  gap.inFixed = describe(*other, proof.fixed);
  Key before = keyOf(anchor, proof.original);
  Key after = keyOf(*other, proof.fixed);
  gap.reason = "it has other operands";
  if (resourceFormOf(anchor) != resourceFormOf(*other) && before[1] != after[1])
    gap.reason = "it is another op";
  else if (before[1] != after[1])
    gap.reason = "it has other attributes";
  else if (before[2] != after[2])
    gap.reason = "it is in another loop";
  else if (before == after)
    gap.reason = "it takes or gives other types";
  return gap;
}

Outcome Anchors::checkAllArePaired(const Body &body) {
  for (const Node *anchor : proof.original.analyses.get<Topology>().order(body))
    if (proof.original.isAnchor(*anchor) && !proof.original.counterparts[*anchor])
      return explainUnpaired(*anchor);

  for (const Node *merge : body.nodes) {
    const Node *other = proof.original.counterparts[*merge];
    if (!other || merge->role() != Role::Merge)
      continue;
    for (unsigned index = 0; index < merge->inputs.size(); ++index)
      if (proof.original.operand(*merge, index).term != proof.fixed.operand(*other, index).term)
        return Gap{merge, displayName(*merge), "it carries another value round its loop",
                   describe(*merge, proof.original), describe(*other, proof.fixed)};
  }

  // A function may be run with all its stateful nodes, whether or not a result needs them.
  const Body &counterpart = *proof.bodies[body];
  for (const Node *anchor : counterpart.nodes)
    if (counterpart.kind != BodyKind::Graph && proof.fixed.isAnchor(*anchor) &&
        !proof.fixed.counterparts[*anchor] && hasEffects(*anchor))
      return Gap{body.result, displayName(*anchor), "only the fixed model has it", "",
                 describe(*anchor, proof.fixed)};
  return std::nullopt;
}

} // namespace tftidy::prover
